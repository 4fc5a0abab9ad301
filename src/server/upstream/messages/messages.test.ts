import { expect, onTestFinished, test, vi } from 'vitest';
import { claude, events } from '../../../../test/relay/claude.js';
import { call, HELLO, KEY, refuse, startRelay, TOOL } from '../../../../test/relay/kit.js';
import { ask as askAsWidget, providerFor, TOOLS } from '../../../../test/support/provider.js';

const hi = () => [{ type: 'text', text: 'Hi' }];
const step = (number) => [
  { type: 'thinking', thinking: `Step ${number}` },
  { type: 'redacted_thinking' },
  { type: 'text', text: 'Looking it up.' },
  { type: 'tool_use', id: `toolu_a${number}`, name: 'get_weather', input: { city: 'Oslo' } },
  { type: 'tool_use', id: `toolu_b${number}`, name: 'list_cart' },
];
const begun = {
  type: 'message_start',
  message: { usage: { input_tokens: 5, cache_read_input_tokens: 900 } },
};
const opening = (content) => [
  { role: 'system', content: 'Rules. '.repeat(1000) },
  { role: 'user', content },
];

async function start(respond, options = {}) {
  const relay = await startRelay({ provider: 'anthropic', ...options }, respond);
  const provider = providerFor(relay.handler);
  let messages = opening('Hello');
  /** The next step of one conversation, through the widget's own provider. */
  async function next(request = {}) {
    const reply = await askAsWidget(provider, { messages, ...request });
    expect(reply.error).toBeUndefined();
    messages = reply.history;
    return reply;
  }
  return { ...relay, next };
}

const thoughtsIn = ({ body }) =>
  body.messages.flatMap(({ content }) => content.flatMap((block) => block.thinking ?? []));

test("a request becomes a Messages request, with the owner's key and nothing from the environment", async () => {
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'x-other-account: secret');
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'other-token');
  onTestFinished(() => vi.unstubAllEnvs());
  const { ask, requests } = await start(claude(hi), { extraHeaders: { 'anthropic-workspace-id': 'w' } });
  const photo = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
  const messages = [
    { role: 'developer', content: 'Rules' },
    { role: 'user', content: [{ type: 'text', text: '' }, photo] },
  ];
  expect((await ask({ stream: true, messages, tools: [TOOL] })).events.at(-1)).toBe('[DONE]');
  const [{ url, headers, body }] = requests;
  expect([url, headers]).toMatchObject([
    '/v1/messages',
    { authorization: `Bearer ${KEY}`, 'anthropic-workspace-id': 'w' },
  ]);
  expect(JSON.stringify(headers)).not.toContain('other');
  const cache_control = { type: 'ephemeral' };
  expect(body).toEqual({
    model: 'owner-model',
    max_tokens: 25_000,
    stream: true,
    cache_control,
    thinking: { type: 'adaptive', display: 'summarized' },
    system: [{ type: 'text', text: 'Rules', cache_control }],
    tools: [{ name: 'search', input_schema: { type: 'object' } }],
    messages: [
      {
        role: 'user',
        content: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }],
      },
    ],
  });
});

test('the widget gets thinking, text and calls, and signed thinking goes back on every step', async () => {
  const { next, requests } = await start(claude(step));
  expect(await next()).toMatchObject({
    reasoning: 'Step 0',
    text: 'Looking it up.',
    calls: [{ name: 'get_weather', arguments: '{"city":"Oslo"}' }, { arguments: '{}' }],
  });
  await next();
  await next();
  expect(requests.map(thoughtsIn)).toEqual([[], ['Step 0'], ['Step 0', 'Step 1']]);
  expect(requests[1].body.messages[1].content.map(({ type }) => type)).toEqual(
    step(0).map(({ type }) => type),
  );
});

test('when the tools change, earlier thinking is left out with no refusal, and later thinking is kept', async () => {
  const { next, requests } = await start(claude(step));
  const tools = [...TOOLS, { name: 'pay', description: 'Pays.' }];
  for (const request of [{}, { tools }, { tools }]) await next(request);
  expect(requests.map(thoughtsIn)).toEqual([[], [], ['Step 1']]);
});

test('thinking that the provider no longer accepts is left out on a second try', async () => {
  const account = { key: 1 };
  const { next, requests } = await start(claude(step, account));
  await next();
  account.key = 2;
  await next();
  expect(requests.map(thoughtsIn)).toEqual([[], ['Step 0'], []]);
});

test("Claude's thinking goes to no other API", async () => {
  const { events: chunks } = await (await start(claude(step))).ask();
  const reasoning_details = chunks.flatMap((chunk) => chunk.choices?.[0].delta.reasoning_details ?? []);
  expect(reasoning_details).toHaveLength(2);
  const { ask, requests } = await startRelay({ provider: 'openrouter' });
  await ask({
    stream: true,
    messages: [...HELLO.messages, { role: 'assistant', content: 'Hi', reasoning_details }],
  });
  expect(requests[0].body.messages[1]).toEqual({ role: 'assistant', content: 'Hi' });
});

test('a model without adaptive thinking is asked for it only once', async () => {
  const { next, requests } = await start(claude(step, { adaptive: false }));
  await next();
  await next();
  expect(requests.map(({ body }) => body.thinking?.type)).toEqual(['adaptive', undefined, undefined]);
});

test("the owner's thinking and cache settings are used, and no output limit still gives a number", async () => {
  const extraBody = { thinking: { type: 'disabled' }, cache_control: { type: 'ephemeral', ttl: '1h' } };
  const { next, requests } = await start(claude(hi), { extraBody, limits: { maxOutputTokens: Infinity } });
  await next();
  expect(requests[0].body).toMatchObject({ ...extraBody, system: [{ cache_control: { ttl: '1h' } }] });
});

test('each step reads the one before from the cache, a new visitor reads the instructions, and each has its price', async () => {
  const prices = { input: 4, cachedInput: 0.4, output: 20 };
  const { next, reports } = await start(claude(step), { prices });
  for (const request of [{}, {}, { messages: opening('Good day') }]) await next(request);
  const [first, second, other] = reports;
  expect(first).toMatchObject({
    cachedTokens: 0,
    cacheWriteTokens: first.inputTokens,
    outputTokens: 50,
    estimated: false,
  });
  expect(second.cachedTokens).toBe(first.inputTokens);
  expect(second.cost).toBeCloseTo(
    (second.cachedTokens * 0.4 + second.cacheWriteTokens * 5 + 50 * 20) / 1e6,
    9,
  );
  expect(other.cachedTokens).toBeGreaterThan(first.inputTokens * 0.9);
});

test("any client's history is put in a form that the API takes", async () => {
  const { ask } = await start(claude(hi));
  const calls = ['', 'null', '[1]', '{"cut'].map((text, index) =>
    call(`c${index}`, { function: { name: 'search', arguments: text } }),
  );
  const messages = [
    { role: 'assistant', content: 'Welcome' },
    { role: 'user', content: ' ' },
    { role: 'assistant', content: '' },
    { role: 'assistant', content: '\n', tool_calls: calls },
    ...calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: '' })),
    { role: 'user', content: 'Stop' },
  ];
  const tools = [{ type: 'function', function: { name: 'search' } }];
  expect((await ask({ stream: true, messages, tools })).events.at(-1)).toBe('[DONE]');
});

test('arguments are held to the limits on JSON too', async () => {
  const { ask, requests } = await start(claude(hi));
  const tool_calls = [call('c', { function: { name: 'search', arguments: '['.repeat(100_000) } })];
  const { error } = await ask({
    stream: true,
    messages: [...HELLO.messages, { role: 'assistant', tool_calls }],
  });
  expect([error.message, requests]).toEqual([expect.stringContaining('nested'), []]);
});

test.each([
  ['max_tokens', 'cut-off'],
  ['model_context_window_exceeded', 'cut-off'],
  ['refusal', 'filtered'],
  ['schema_enforcement_failed', 'server'],
])('a reply that stops for %s fails in the widget as %s', async (stop_reason, kind) => {
  const content_block = { type: 'tool_use', id: 'toolu_1', name: 'list_cart' };
  const { handler } = await start(
    events(
      begun,
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason } },
      { type: 'message_stop' },
    ),
  );
  expect((await askAsWidget(providerFor(handler, { maxRetries: 0 }))).error.kind).toBe(kind);
});

const failure = (type, message) => ({ type: 'error', error: { type, message } });

test.each([
  [refuse(401, failure('authentication_error', `Invalid key ${KEY}`)), 'upstream_refused'],
  [refuse(400, failure('invalid_request_error', 'prompt is too long')), 'context_length_exceeded'],
  [refuse(429, failure('rate_limit_error', 'Slow down')), 'rate_limit_exceeded'],
  [refuse(529, failure('overloaded_error', 'Overloaded')), 'upstream_error'],
  [events(begun, failure('overloaded_error', 'Overloaded')), 'upstream_error'],
  [events(begun), 'upstream_interrupted'],
  [(response) => response.destroy(), 'upstream_unreachable'],
])('a failure is classified, and not retried here (%#)', async (respond, code) => {
  const { ask, requests, logs } = await start(respond);
  const { error, text } = await ask();
  expect([error.code, requests.length]).toEqual([code, 1]);
  expect(text + logs.join()).not.toContain(KEY);
});

test('a hang-up stops the provider, and is metered with its cache', async () => {
  const { send, requests, reports } = await start((response) => response.write(events(begun)));
  await (await send()).body.cancel();
  await expect.poll(() => requests[0].closed).toBe(true);
  expect(reports).toMatchObject([{ outcome: 'aborted', inputTokens: 905, cachedTokens: 900 }]);
});
