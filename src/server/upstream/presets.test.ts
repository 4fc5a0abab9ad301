import { describe, expect, test } from 'vitest';
import { ANSWER, call, HELLO, refuse, sse, startRelay, TOOL } from '../../../test/relay/kit.js';
import { WIDGET_RULES } from '../../shared/widget-rules.js';
import { createChatHandler } from '../index.js';

/** What a relay with these options would send. Nothing leaves the process. */
async function sent(options, body = HELLO) {
  let seen;
  const fetch = async (url, init) => {
    seen = { url, body: JSON.parse(init.body) };
    return new Response(ANSWER);
  };
  await (await startRelay({ baseURL: undefined, fetch, ...options })).ask(body);
  return seen;
}

const azure = 'https://shop.openai.azure.com';
const usage = 'stream_options';

test.each([
  [{ apiKey: 'sk-proj-1' }, 'https://api.openai.com/v1/responses', ['max_output_tokens', 'store']],
  [
    { provider: 'openai', api: 'chat' },
    'https://api.openai.com/v1/chat/completions',
    ['max_completion_tokens', usage],
  ],
  [{ baseURL: `${azure}/` }, `${azure}/openai/v1/responses`, ['max_output_tokens', 'store']],
  [
    { baseURL: `${azure}/openai/deployments/gpt/chat/completions` },
    `${azure}/openai/deployments/gpt/chat/completions`,
    ['max_completion_tokens', usage],
  ],
  [
    { apiKey: 'sk-ant-1' },
    'https://api.anthropic.com/v1/messages',
    ['max_tokens', 'cache_control', 'thinking'],
  ],
  [
    { apiKey: 'sk-ant-1', api: 'chat' },
    'https://api.anthropic.com/v1/chat/completions',
    ['max_tokens', usage],
  ],
  [
    { apiKey: 'sk-or-1', model: 'anthropic/claude-sonnet-4.6' },
    'https://openrouter.ai/api/v1/chat/completions',
    ['max_tokens', 'cache_control'],
  ],
  [
    { apiKey: 'AIza1' },
    'https://generativelanguage.googleapis.com/v1beta/openai/chat/completions',
    ['max_tokens', usage],
  ],
  [
    { apiKey: 'AQ.Ab1' },
    'https://generativelanguage.googleapis.com/v1beta/openai/chat/completions',
    ['max_tokens', usage],
  ],
  [{ apiKey: 'sk-oldT3BlbkFJkey' }, 'https://api.openai.com/v1/responses', ['max_output_tokens', 'store']],
  [{ apiKey: 'sk-svcacct-1' }, 'https://api.openai.com/v1/responses', ['max_output_tokens', 'store']],
  [{ provider: 'deepseek' }, 'https://api.deepseek.com/v1/chat/completions', ['max_tokens', usage]],
  [{ apiKey: 'sk-or-1' }, 'https://openrouter.ai/api/v1/chat/completions', ['max_tokens']],
  [{ apiKey: ' gsk_1\n' }, 'https://api.groq.com/openai/v1/chat/completions', ['max_completion_tokens']],
  [{ provider: ' Mistral' }, 'https://api.mistral.ai/v1/chat/completions', ['max_tokens']],
  [
    { baseURL: 'https://API.mistral.ai/v1/chat/completions/' },
    'https://api.mistral.ai/v1/chat/completions',
    ['max_tokens'],
  ],
  [
    { provider: 'ollama', apiKey: undefined },
    'http://127.0.0.1:11434/v1/chat/completions',
    ['max_tokens', usage],
  ],
  [
    { baseURL: 'http://localhost:11434' },
    'http://localhost:11434/v1/chat/completions',
    ['max_tokens', usage],
  ],
  [
    { baseURL: 'https://llm.example/?v=2' },
    'https://llm.example/chat/completions?v=2',
    ['max_tokens', usage],
  ],
])('%o goes to %s', async (options, url, fields) => {
  const { body, ...rest } = await sent(options);
  expect(rest).toEqual({ url });
  expect(Object.keys(body).filter((name) => !/^(model|messages|input|stream)$/.test(name))).toEqual(fields);
});

describe('history', () => {
  const long = `call_${'x'.repeat(60)}`;
  const signed = { extra_content: { google: { thought_signature: 'sig' } } };
  const opaque = {
    reasoning: 'a',
    reasoning_content: '',
    reasoning_details: [{ type: 'reasoning.text', text: 'a' }],
  };
  const history = (calls) => ({
    stream: true,
    tools: [TOOL],
    messages: [
      ...HELLO.messages,
      { role: 'assistant', content: null, tool_calls: calls, ...opaque },
      ...calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: '' })),
      { role: 'user', content: 'Stop' },
    ],
  });

  test('goes unchanged to a server that is not known', async () => {
    const body = history([call(long, signed)]);
    expect((await sent({ baseURL: 'https://llm.example' }, body)).body.messages).toEqual(body.messages);
  });

  test.each([
    ['groq', []],
    ['mistral', []],
    ['anthropic', []],
    ['ollama', ['reasoning']],
    ['deepseek', ['reasoning_content']],
    ['openrouter', ['reasoning', 'reasoning_details']],
  ])('holds only the opaque fields that %s takes', async (provider, fields) => {
    const [, message] = (await sent({ provider, api: 'chat' }, history([call('abcDEF123', signed)]))).body
      .messages;
    expect(Object.keys(message)).toEqual(['role', 'content', 'tool_calls', ...fields]);
    expect(message.tool_calls).toEqual([call('abcDEF123')]);
  });

  test("keeps Gemini's signature, and stands in for a lost one", async () => {
    const callsFor = async (calls) =>
      (await sent({ provider: 'gemini' }, history(calls))).body.messages[1].tool_calls;
    expect(await callsFor([call('a', signed), call('b')])).toEqual([call('a', signed), call('b')]);
    expect((await callsFor([call('a')]))[0].extra_content.google.thought_signature).toBe(
      'skip_thought_signature_validator',
    );
  });

  test('has an order that Mistral takes', async () => {
    const { messages } = (await sent({ provider: 'mistral' }, history([call('abcDEF123')]))).body;
    expect(messages.slice(2).map(({ role }) => role)).toEqual(['tool', 'assistant', 'user']);
  });

  test('has reasoning_content on every assistant message for DeepSeek', async () => {
    const messages = [{ role: 'assistant', content: 'Welcome.' }, ...HELLO.messages];
    const { body } = await sent({ baseURL: 'https://api.deepseek.com' }, { stream: true, messages });
    expect(body.messages[0]).toEqual({ ...messages[0], reasoning_content: '' });
  });

  test('is sent again without signed reasoning that has gone stale', async () => {
    const stale = refuse(400, { error: { message: 'Invalid signature in thinking block' } });
    const { ask, requests } = await startRelay({}, (response, { messages }) =>
      messages[1].reasoning_details ? stale(response) : response.end(ANSWER),
    );
    expect((await ask(history([call('a')]))).status).toBe(200);
    expect(requests).toHaveLength(2);
  });
});

describe("a gateway's refusal", () => {
  const completed = sse({ type: 'response.completed', response: {} });

  test.each([
    [
      'max_tokens',
      { error: { param: 'max_tokens', code: 'unsupported_parameter' } },
      'max_completion_tokens',
    ],
    ['stream_options', { detail: [{ loc: ['body', 'stream_options'] }] }, 'max_tokens'],
    ['messages', { error: { param: 'reasoning_effort' } }, 'max_output_tokens'],
  ])('of %s is learned from, and the cap stays', async (field, refusal, cap) => {
    const { ask, requests } = await startRelay({}, (response, body) =>
      field in body ? refuse(400, refusal)(response) : response.end(body.input ? completed : ANSWER),
    );
    expect([(await ask()).status, (await ask()).status]).toEqual([200, 200]);
    expect(requests.map(({ body }) => field in body)).toEqual([true, false, false]);
    expect(requests[2].body[cap]).toBe(25_000);
  });

  test('is not tried again without end', async () => {
    const { ask, requests } = await startRelay({}, refuse(400, { error: { param: 'reasoning_effort' } }));
    expect([(await ask()).status, requests.length]).toEqual([400, 2]);
  });
});

describe('the output cap', () => {
  /** The caps of two requests to a provider that takes at most `most`, and their statuses. */
  async function capsFor(most, status, message) {
    const { ask, requests } = await startRelay({}, (response, { max_tokens }) =>
      max_tokens > most ? refuse(status, { error: { message } })(response) : response.end(ANSWER),
    );
    const statuses = [(await ask()).status, (await ask()).status];
    return { statuses, caps: requests.map(({ body }) => body.max_tokens) };
  }

  test.each([
    '`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model',
    'max_tokens is too large: 25000. This model supports at most 8192 completion tokens',
    'max_tokens: 25000 > 8192, which is the maximum allowed number of output tokens for claude-20241022',
    'Invalid max_tokens value, the valid range of max_tokens is [1, 8192]',
  ])("falls to the model's own maximum, and stays there: %s", async (message) => {
    expect(await capsFor(8192, 400, message)).toEqual({ statuses: [200, 200], caps: [25_000, 8192, 8192] });
  });

  test.each([
    [
      400,
      "'max_tokens' is too large: 25000. This model's maximum context length is 16384 tokens and your request has 602 input tokens",
    ],
    [400, '`inputs` tokens + `max_new_tokens` must be <= 8193'],
    [413, 'Request too large for model on tokens per minute (TPM): Limit 8000, Requested 25300'],
    [402, 'This request requires more credits, or fewer max_tokens.'],
  ])('falls for one request where it does not fit beside the input: %i %s', async (status, message) => {
    expect(await capsFor(8192, status, message)).toEqual({
      statuses: [200, 200],
      caps: [25_000, 4096, 25_000, 4096],
    });
  });

  test('that cannot be met is a fault of the settings, not an overflow', async () => {
    const message = '`max_tokens` must be less than or equal to `100`, less than the `context_window`';
    expect(await capsFor(100, 400, message)).toEqual({
      statuses: [424, 424],
      caps: [25_000, 4096, 25_000, 4096],
    });
  });
});

describe("with the owner's instructions", () => {
  const messages = [
    { role: 'system', content: `${WIDGET_RULES}\n\nPrices are in euros.` },
    { role: 'user', content: 'One' },
    { role: 'assistant', content: 'Yes.' },
    { role: 'user', content: 'Two' },
  ];

  test.each([
    ['groq', 1],
    ['ollama', 3],
  ])("%s gets the widget's rules as system text, and the page's in message %i", async (provider, index) => {
    const { body } = await sent({ provider, instructions: 'Sell tea.' }, { stream: true, messages });
    const holding = (text) => body.messages.flatMap(({ content }, at) => (content.includes(text) ? at : []));
    expect([holding(WIDGET_RULES), holding('euros')]).toEqual([[0], [index]]);
  });
});

test.each([
  [{ model: ' ' }, 'model is required'],
  [{ apiKey: '' }, 'apiKey is required'],
  [{ apiKey: '“sk-1”' }, 'apiKey holds'],
  [{ apiKey: 'sk-0123456789abcdef0123456789abcdef' }, 'provider or baseURL is required'],
  [{ apiKey: 'xai-1' }, 'provider or baseURL is required'],
  [{ baseURL: 'localhost:8080' }, 'baseURL must be a URL'],
  [{ provider: 'azure' }, 'baseURL is required'],
  [{ provider: 'claude' }, 'provider must be one of openai,'],
  [
    { allowedOrigins: ['shop.example'] },
    'allowedOrigins must list origins such as https://example.com, not "shop.example"',
  ],
  [{ allowedOrigins: 'https://*.shop.example' }, 'allowedOrigins must'],
  [{ limits: { tokensPerDay: 0 } }, 'limits.tokensPerDay must be a positive'],
  [{ limits: { tokenPerDay: 5 } }, 'limits.tokenPerDay is not a known setting'],
  [{ authorise: () => false }, 'authorise is not a known setting'],
  [{ trustProxy: 'nginx' }, 'trustProxy must be'],
  [{ redis: 'redis://localhost' }, 'redis must be'],
])('the setting %o is refused at the start', (options, message) => {
  expect(() => createChatHandler({ apiKey: 'sk-proj-1', model: 'm', ...options })).toThrow(message);
});
