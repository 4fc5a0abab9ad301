// The HTTP side and the message mapping, with a scripted engine. test/live runs the real one.
import OpenAI from 'openai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RequestError, toHistory } from '../../demo/local-model/history.js';
import { serveEngine } from '../../demo/local-model/server.js';

const messages = [{ role: 'user', content: 'Hello' }];
const ending = { calls: [], promptTokens: 9, cachedTokens: 4, replyTokens: 2 };

async function serveLoading(engine) {
  const server = await serveEngine(engine);
  onTestFinished(() => server.close());
  const { baseURL } = server;
  const client = new OpenAI({ baseURL, apiKey: 'none', maxRetries: 0 });
  return { baseURL, ask: () => client.chat.completions.stream({ model: 'any', messages }) };
}

const serve = (prepare) => serveLoading({ name: 'scripted', prepare, close() {} });

test('streams text, calls and usage that the openai client reads', async () => {
  const calls = [
    { name: 'search', arguments: '{"query":"mug"}' },
    { name: 'view_cart', arguments: '{}' },
  ];
  const { ask } = await serve(() => async (_signal, onText) => {
    onText('One ');
    onText('moment.');
    return { ...ending, calls };
  });
  const { choices, usage } = await ask().finalChatCompletion();
  expect(choices[0]).toMatchObject({
    finish_reason: 'tool_calls',
    message: { content: 'One moment.', tool_calls: calls.map((call) => ({ function: call })) },
  });
  expect(usage).toMatchObject({ total_tokens: 11, prompt_tokens_details: { cached_tokens: 4 } });
});

test('marks a reply that ran out of tokens', async () => {
  const { ask } = await serve(() => async () => ({ ...ending, cutOff: true }));
  expect((await ask().finalChatCompletion()).choices[0].finish_reason).toBe('length');
});

test('reports a refused request with status 400, and a later failure inside the stream', async () => {
  const refusing = await serve(() => {
    throw new RequestError('Too long.', 'context_length_exceeded');
  });
  await expect(refusing.ask().done()).rejects.toMatchObject({ status: 400, code: 'context_length_exceeded' });
  const failing = await serve(() => () => Promise.reject(new Error('Out of memory.')));
  await expect(failing.ask().done()).rejects.toThrow('Out of memory.');
});

test('answers one request at a time, and a hang-up frees the model for the next', async () => {
  const signals = [];
  const { ask } = await serve(() => (signal) => {
    if (signals.push(signal) > 1) return ending;
    return new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
  });
  const first = ask().on('abort', () => {});
  await first.emitted('chunk');
  const second = ask();
  await second.emitted('chunk');
  expect(signals).toHaveLength(1);
  first.abort();
  expect((await second.finalChatCompletion()).choices[0].finish_reason).toBe('stop');
});

test('refuses web pages and malformed bodies', async () => {
  const prepare = vi.fn();
  const { baseURL } = await serve(prepare);
  const post = async (body, headers) =>
    (await fetch(`${baseURL}/chat/completions`, { method: 'POST', body, headers })).status;
  expect(await post(JSON.stringify({ messages, stream: true }), { origin: 'https://a.test' })).toBe(403);
  for (const body of ['{', 'null', '{"stream":true}']) expect(await post(body)).toBe(400);
  expect(prepare).not.toHaveBeenCalled();
});

test('joins the steps of a turn, and gives each call its own result', () => {
  const step = (query, result) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: 'same', function: { name: 'search', arguments: JSON.stringify({ query }) } }],
    },
    { role: 'tool', tool_call_id: 'same', content: result },
  ];
  expect(toHistory([...messages, ...step('mug', '{"found":0}'), ...step('cup', 'One cup')])).toMatchObject([
    { type: 'user', text: 'Hello' },
    {
      type: 'model',
      response: [
        { params: { query: 'mug' }, result: { found: 0 }, startsNewChunk: true },
        { params: { query: 'cup' }, result: 'One cup', startsNewChunk: true },
      ],
    },
  ]);
});

test('says that it cannot take an image', () => {
  const content = [{ type: 'image_url', image_url: { url: 'data:,' } }];
  expect(() => toHistory([{ role: 'user', content }])).toThrow('cannot take images');
});

test('a request waits for a model that is loading, or learns that there is none', async () => {
  let load;
  const waiting = await serveLoading(new Promise((resolve) => (load = resolve)));
  const reply = waiting.ask();
  await reply.emitted('chunk');
  load({ name: 'late', prepare: () => async () => ending, close() {} });
  expect((await reply.finalChatCompletion()).usage.total_tokens).toBe(11);

  const failed = await serveLoading(Promise.reject(new Error('The disk is full.')));
  await expect(failed.ask().done()).rejects.toMatchObject({ code: 'no_model' });
});
