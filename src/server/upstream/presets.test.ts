import { describe, expect, test } from 'vitest';
import { ANSWER, call, HELLO, refuse, sse, startRelay, TOOL } from '../../../test/relay/kit.js';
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
  [{}, 'https://api.openai.com/v1/responses', ['max_output_tokens', 'store']],
  [{ api: 'chat' }, 'https://api.openai.com/v1/chat/completions', ['max_completion_tokens', usage]],
  [{ baseURL: `${azure}/` }, `${azure}/openai/v1/responses`, ['max_output_tokens', 'store']],
  [
    { baseURL: `${azure}/openai/deployments/gpt/chat/completions` },
    `${azure}/openai/deployments/gpt/chat/completions`,
    ['max_completion_tokens', usage],
  ],
  [{ apiKey: 'sk-ant-1' }, 'https://api.anthropic.com/v1/chat/completions', ['max_tokens', usage]],
  [
    { apiKey: 'AIza1' },
    'https://generativelanguage.googleapis.com/v1beta/openai/chat/completions',
    ['max_tokens', usage],
  ],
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
    ['openrouter', ['reasoning', 'reasoning_details']],
  ])('holds only the opaque fields that %s takes', async (provider, fields) => {
    const [, message] = (await sent({ provider }, history([call('abcDEF123', signed)]))).body.messages;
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

  test('has ids and an order that Mistral takes', async () => {
    const { messages } = (await sent({ provider: 'mistral' }, history([call(long), call('b')]))).body;
    const ids = messages[1].tool_calls.map(({ id }) => id);
    expect(ids.join()).toMatch(/^([a-z0-9]{9}),(?!\1)[a-z0-9]{9}$/);
    expect(messages.slice(2).map((message) => message.tool_call_id ?? message.role)).toEqual([
      ...ids,
      'assistant',
      'user',
    ]);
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
    expect(requests[2].body[cap]).toBe(4096);
  });

  test('is not tried again without end', async () => {
    const { ask, requests } = await startRelay({}, refuse(400, { error: { param: 'reasoning_effort' } }));
    expect([(await ask()).status, requests.length]).toEqual([400, 2]);
  });
});

test.each([
  [{ model: ' ' }, 'model is required'],
  [{ apiKey: '' }, 'apiKey is required'],
  [{ apiKey: '“sk-1”' }, 'apiKey holds'],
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
  expect(() => createChatHandler({ apiKey: 'sk-1', model: 'm', ...options })).toThrow(message);
});
