// A scripted Messages API. It refuses what Anthropic's documentation says that the real one refuses, and keeps a prompt cache.
import { createHash } from 'node:crypto';

const FIELDS =
  /^(model|max_tokens|messages|system|tools|stream|thinking|cache_control|output_config|metadata)$/;
const isThinking = ({ type }) => type.endsWith('thinking');
const hash = (value) => createHash('sha256').update(JSON.stringify(value)).digest('base64');
const tokens = (blocks) =>
  blocks.reduce((sum, block) => sum + Math.ceil(JSON.stringify(block).length / 4), 0);
const unmarked = (block) => ({ ...block, cache_control: undefined });

export const events = (...list) =>
  list.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

/** The prompt's blocks, in the order in which they are cached. */
const promptOf = ({ tools = [], system = [], messages }) => [
  ...tools,
  ...system,
  ...messages.flatMap(({ content }) => content),
];

function faultOf(body, headers, { adaptive, key }) {
  const { messages } = body;
  const extra = Object.keys(body).find((name) => !FIELDS.test(name));
  if (extra) return `${extra}: Extra inputs are not permitted`;
  if (!headers['anthropic-version']) return 'anthropic-version: header is required';
  if (!Number.isInteger(body.max_tokens)) return 'max_tokens: Field required';
  if (body.thinking?.type === 'adaptive' && !adaptive)
    return 'adaptive thinking is not supported on this model';
  if (body.tools?.some((tool) => tool.input_schema?.type !== 'object'))
    return 'tools: input_schema.type: Field required';
  if (messages.at(-1).role !== 'user') return 'This model does not support assistant message prefill.';
  if (promptOf(body).some(({ type, text }) => type === 'text' && !text.trim()))
    return 'text content blocks must contain non-whitespace text';

  for (const [index, { role, content }] of messages.entries()) {
    if (!/^(user|assistant)$/.test(role) || content.length === 0) return `messages.${index}: invalid message`;
    const asked = (messages[index - 1]?.content ?? [])
      .filter(({ type }) => type === 'tool_use')
      .map(({ id }) => id);
    const answered = content.slice(0, asked.length).map((block) => block.tool_use_id);
    if (asked.some((id) => !answered.includes(id)))
      return `messages.${index}: tool_use ids were found without tool_result blocks immediately after`;
    const before = promptOf({ ...body, messages: messages.slice(0, index) }).map(unmarked);
    for (const block of content) {
      if (block.type === 'tool_use' && block.input?.constructor !== Object)
        return 'input: Input should be an object';
      if (!isThinking(block)) continue;
      const { type: _, thinking, signature, data, ...rest } = block;
      if (Object.keys(rest).length > 0) return `messages.${index}: Extra inputs are not permitted`;
      if ((signature ?? data) !== hash([key, before, thinking]))
        return `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block`;
    }
  }
}

function blockEvents(block, index, sign) {
  const pieces = (text) => text.match(/.{1,4}/gs) ?? [];
  const [content_block, deltas] = {
    text: () => [{ ...block, text: '' }, pieces(block.text).map((text) => ({ type: 'text_delta', text }))],
    redacted_thinking: () => [{ ...block, data: sign() }, []],
    thinking: () => [
      { ...block, thinking: '', signature: '' },
      [
        ...pieces(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature: sign(block.thinking) },
      ],
    ],
    tool_use: () => [
      { ...block, input: {} },
      ['', ...pieces(JSON.stringify(block.input) ?? '')].map((partial_json) => ({
        type: 'input_json_delta',
        partial_json,
      })),
    ],
  }[block.type]();
  return [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** A `respond` for `startRelay`. `script` gives each reply's blocks. Changing `account.key` makes old signatures invalid. */
export function claude(script, account = {}) {
  const cache = new Set();
  let replies = 0;

  function usageOf(body) {
    const marked = promptOf(body);
    const prompt = marked.map(unmarked);
    const marks = marked.flatMap((block, index) => (block.cache_control ? index + 1 : []));
    if (body.cache_control) marks.push(prompt.length);
    const end = Math.max(0, ...marks);
    const read =
      prompt.findLastIndex((_, index) => index < end && cache.has(hash(prompt.slice(0, index + 1)))) + 1;
    for (const mark of marks) cache.add(hash(prompt.slice(0, mark)));
    return {
      cache_read_input_tokens: tokens(prompt.slice(0, read)),
      cache_creation_input_tokens: tokens(prompt.slice(read, end)),
      input_tokens: tokens(prompt.slice(end)),
    };
  }

  return (response, body) => {
    const message = faultOf(body, response.req.headers, { adaptive: true, ...account });
    if (message)
      return response
        .writeHead(400)
        .end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
    const blocks = script(replies++);
    const sign = (thinking) => hash([account.key, promptOf(body).map(unmarked), thinking]);
    const stop_reason = blocks.at(-1).type === 'tool_use' ? 'tool_use' : 'end_turn';
    response.end(
      events(
        { type: 'message_start', message: { usage: { ...usageOf(body), output_tokens: 1 } } },
        { type: 'ping' },
        ...blocks.flatMap((block, index) => blockEvents(block, index, sign)),
        {
          type: 'message_delta',
          delta: { stop_reason },
          usage: { output_tokens: 50, input_tokens: null, cache_read_input_tokens: null },
        },
        { type: 'message_stop' },
      ),
    );
  };
}
