// SmolLM3's prompt, in place of its published chat template, which leaves the model's own calls out of the history.
import { decode, textOf } from '../history.js';
import { guidedThought, thinkBlock } from './guided-thought.js';

const HEADER =
  '## Metadata\n\nKnowledge Cutoff Date: June 2025\nReasoning Mode: /think\n\n## Custom Instructions\n\n' +
  'You are a helpful AI assistant.\n\n';

/** A form's `<select>` lists its choices in both `enum` and `anyOf`, and every token takes time to read. */
const withoutRepeatedChoices = (definition) =>
  JSON.parse(
    JSON.stringify(definition, (_, value) => (value?.enum ? { ...value, anyOf: undefined } : value)),
  );

/** The wording that the model was trained on. */
const toolsSection = (tools) => `### Tools

You may call one or more functions to assist with the user query.
You are provided with function signatures within <tools></tools> XML tags:

<tools>
${tools.map((tool) => spaced(withoutRepeatedChoices(tool.function))).join('\n')}
</tools>

For each function call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>

`;

const MARKERS = {
  section: '',
  prefix: '<tool_call>\n{"name": "',
  paramsPrefix: '", "arguments": ',
  suffix: '}',
  resultPrefix: '<tool_response>',
};

/** JSON as the model spaces it, so that its own calls are still in the cache when they come back. */
const spaced = (value) =>
  JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|[,:]/g, (token) =>
    token.length > 1 ? token : `${token} `,
  );

const writeCall = ({ function: { name, arguments: written } }) =>
  `<tool_call>\n${spaced({ name, arguments: decode(written) })}\n</tool_call>`;

function toTurn(message) {
  const text = textOf(message.content);
  if (message.role === 'tool') return ['user', `<tool_response>\n${text}\n</tool_response>`];
  if (message.role !== 'assistant') return ['user', text];
  const parts = [text, ...(message.tool_calls ?? []).map(writeCall)];
  return ['assistant', thinkBlock('') + parts.filter(Boolean).join('\n')];
}

/** The turns of a request, as `[role, text]`. */
export function toTurns({ messages, tools = [] }) {
  const isSystem = ({ role }) => role === 'system' || role === 'developer';
  const instructions = messages.filter(isSystem).map(({ content }) => `${textOf(content)}\n\n`);
  const system = `${HEADER}${tools.length > 0 ? toolsSection(tools) : ''}### Instructions\n\n${instructions.join('')}`;
  return [['system', system], ...messages.filter((message) => !isSystem(message)).map(toTurn)];
}

/** The model fills optional arguments with `null`. */
export function dropNulls(call) {
  const input = decode(call.arguments);
  if (input?.constructor !== Object) return call;
  const given = Object.entries(input).filter(([, value]) => value !== null);
  return { ...call, arguments: JSON.stringify(Object.fromEntries(given)) };
}

export function smolLm3Format(model) {
  // Control tokens are read only here, so no message can end its own turn.
  const [start, end] = ['<|im_start|>', '<|im_end|>\n'].map((text) => model.tokenize(text, true));
  return {
    prompt: (request) => [
      ...toTurns(request).flatMap(([role, text]) => [
        ...start,
        ...model.tokenize(`${role}\n${text}`),
        ...end,
      ]),
      ...start,
      ...model.tokenize('assistant\n'),
    ],
    async beginReply(request, complete) {
      const { thought, tool } = await guidedThought(request, complete);
      return { hidden: thinkBlock(thought), start: tool ? `${MARKERS.prefix}${tool}",` : '' };
    },
    markers: MARKERS,
    // Left to go on, it writes a whole plan of calls, with made-up values for what it has not yet seen.
    oneCall: true,
    mendCall: dropNulls,
  };
}
