import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  ANSWER,
  call,
  delta,
  HELLO,
  hold,
  KEY,
  refuse,
  sse,
  startRelay,
  usage,
} from '../../test/relay/kit.js';

const hi = delta({ content: 'Hi' });
const stop = delta({}, 'stop');

describe('a whole reply', () => {
  test.each([
    ['without [DONE]', sse(hi, stop)],
    ['without a finish reason', sse(hi, '[DONE]')],
    ['without its last blank line', sse(hi, stop).trimEnd()],
    [
      'among comments and empty events',
      `: wait\n\ndata:\n\ndata: ping\n\n${sse(hi, stop)}`.replaceAll('\n', '\r\n'),
    ],
    [
      'as plain JSON',
      JSON.stringify({ choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] }, null, 2),
    ],
    ['with an event on several lines', sse(hi, stop).replace('[', '\ndata: [')],
    ['with an event in a list', sse([hi], stop)],
    ['on a connection that stays open', (response) => response.write(ANSWER)],
  ])('%s ends tidily', async (_, respond) => {
    const { events } = await (await startRelay({}, respond)).ask();
    expect([events[0].choices[0].delta.content, events.at(-1)]).toEqual(['Hi', '[DONE]']);
  });

  test('arrives unchanged, however its bytes are split', async () => {
    const chunks = [
      delta({ content: 'é語🙂' }),
      delta({ tool_calls: [call('', { extra_content: { a: 1 } })] }),
      stop,
    ];
    const bytes = Buffer.from(sse(...chunks));
    let size;
    const pieces = () =>
      Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
    const { ask } = await startRelay({ fetch: async () => new Response(ReadableStream.from(pieces())) });
    const holds = async (chosen) => {
      size = chosen;
      expect((await ask()).events).toEqual([...chunks, '[DONE]']);
    };
    await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: 60 }), holds), { seed: 1, numRuns: 30 });
  });
});

describe('a reply that is cut off', () => {
  test.each([
    ['between events', sse(hi)],
    ['inside an event', sse(hi, stop).slice(0, -12)],
    ['with stop on every chunk', sse(delta({ content: 'Hi' }, 'stop'), delta({ content: ' th' }, 'stop'))],
    ['by a reset', (response) => response.write(sse(hi, stop), () => response.socket.end())],
    ['by an error object', sse(hi, { error: { code: 502, message: 'Gone' } }, '[DONE]')],
    ['by an error event', `${sse(hi)}event: error\ndata: {"message":"Gone"}\n\n${sse('[DONE]')}`],
    ["by Groq's own error field", sse(hi, { ...stop, x_groq: { error: 'over_capacity' } }, '[DONE]')],
  ])('%s ends in an error', async (_, respond) => {
    const { ask, reports } = await startRelay({}, respond);
    const { events, error } = await ask();
    expect(events).not.toContain('[DONE]');
    expect(error.status).toBe(502);
    expect(reports).toMatchObject([{ outcome: 'failed' }]);
  });

  test.each(['', 'Sign in', '{}'])('before it began (%j) is an HTTP error', async (body) => {
    expect((await (await startRelay({}, body)).ask()).status).toBe(502);
  });
});

describe("a provider's error", () => {
  const error = (message, more) => ({ error: { message, ...more } });

  test.each([
    [400, error('Too big', { code: 'context_length_exceeded' }), 400, 'context_length_exceeded'],
    [400, error('prompt is too long: 9 tokens'), 400, 'context_length_exceeded'],
    [400, [error('The input token count (9) exceeds the maximum')], 400, 'context_length_exceeded'],
    [400, { message: 'Prompt is too large for model' }, 400, 'context_length_exceeded'],
    [500, error('', { type: 'exceed_context_size_error' }), 400, 'context_length_exceeded'],
    [200, sse(error('exceeds the available context size')), 400, 'context_length_exceeded'],
    [400, error('ContextWindowExceededError: string too long'), 400, 'invalid_request'],
    [400, error('Bad call', { code: 'tool_use_failed' }), 400, 'tool_use_failed'],
    [429, error('Pay', { code: 'insufficient_quota' }), 429, 'insufficient_quota'],
    [402, error('Pay'), 429, 'insufficient_quota'],
    [429, error('Slow down'), 429, 'rate_limit_exceeded'],
    [401, error('Who?'), 424, 'upstream_refused'],
    [400, [error('API key not valid.')], 424, 'upstream_refused'],
    [404, '<html>', 424, 'upstream_refused'],
    [200, '<!doctype html>', 424, 'upstream_refused'],
    [400, error('No such model', { code: 'model_not_found' }), 424, 'upstream_refused'],
    [
      400,
      error('Bad call', { code: 'tool_use_failed', failed_generation: 'credit balance' }),
      400,
      'tool_use_failed',
    ],
    [403, error('It requires moderation'), 400, 'content_filter'],
    [500, error('missing data required for image input'), 400, 'invalid_request'],
    [529, error('Overloaded'), 503, 'upstream_error'],
    [500, '', 502, 'upstream_error'],
  ])('%i %j becomes %i %s, with no retry', async (sent, body, status, code) => {
    const { ask, requests, reports } = await startRelay({}, refuse(sent, body));
    expect(await ask()).toMatchObject({ status, error: { code } });
    expect(requests).toHaveLength(1);
    expect(reports).toMatchObject([{ outcome: 'failed', inputTokens: 0, outputTokens: 0 }]);
  });

  test.each([
    [{}, { 'retry-after': '7' }],
    [{}, { 'retry-after-ms': '6500' }],
    [[{ error: { details: [{ retryDelay: '7s' }] } }], {}],
  ])('keeps its delay (%#)', async (body, headers) => {
    const { ask } = await startRelay({}, refuse(429, body, headers));
    expect((await ask()).headers.get('retry-after')).toBe('7');
  });

  test.each([
    refuse(401, error(`Incorrect key ${KEY}`), { 'x-echo': KEY, 'set-cookie': KEY }),
    refuse(400, error(`Bad header Bearer ${KEY}`, { code: KEY })),
    refuse(400, error(`${'x'.repeat(3960)} ${KEY}`)),
    refuse(500, KEY),
    refuse(200, `${'x'.repeat(60)} ${KEY}`),
    sse(hi, error(KEY, { code: 400 })),
    sse(delta({ content: KEY }), '[DONE]'),
  ])('puts the key in no reply or log (%#)', async (respond) => {
    const { ask, logs } = await startRelay({}, respond);
    const { text, headers } = await ask();
    expect(JSON.stringify([text, [...headers], logs])).not.toContain(KEY.slice(0, 12));
  });

  test.each([
    ['-', '\\u002d'],
    ['/', '\\/'],
  ])('hides a key whose %s is written as %s', async (character, escape) => {
    const apiKey = `${KEY}/1`;
    const respond = sse(delta({ content: apiKey }), '[DONE]').replaceAll(character, escape);
    const { events } = await (await startRelay({ apiKey }, respond)).ask();
    expect(events[0].choices[0].delta.content).toBe('[key]');
  });

  test('puts no credential of extraHeaders in the log', async () => {
    const extraHeaders = { 'x-gateway-auth': 'Bearer gate-0123456789' };
    const { ask, logs } = await startRelay({ extraHeaders }, refuse(401, error('Bad token gate-0123456789')));
    await ask();
    expect(logs).toEqual([expect.stringContaining('Bad token [key]')]);
  });

  test('is logged for the owner when it cannot be reached', async () => {
    const { ask, logs } = await startRelay({}, (response) => response.destroy());
    expect(await ask()).toMatchObject({ status: 502, error: { code: 'upstream_unreachable' } });
    expect(logs).toEqual([expect.stringContaining('127.0.0.1')]);
  });
});

test.each([
  [{ type: 'invalid_request_error', message: 'Bad tool.' }, 'Bad tool.'],
  [{ code: 500, message: 'image input is not supported' }, 'The model takes no images.'],
])('a named error event of %j is a fault of the request', async (error, message) => {
  const { ask } = await startRelay({}, `event: error\n${sse({ error })}`);
  expect((await ask()).error).toMatchObject({ status: 400, message });
});

describe('a slow model', () => {
  async function slow(options) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    let answer;
    let called;
    const asked = new Promise((resolve) => (called = resolve));
    const fetch = (_, { signal }) =>
      new Promise((resolve, reject) => {
        answer = resolve;
        signal.addEventListener('abort', () => reject(signal.reason));
        called();
      });
    const text = (await startRelay({ fetch, ...options })).send().then((response) => response.text());
    await asked;
    await vi.advanceTimersByTimeAsync(240_000);
    return { text, answer };
  }

  test('is kept alive for minutes', async () => {
    const { text, answer } = await slow();
    answer(new Response(ANSWER));
    expect(await text).toBe(': keep-alive\n\n'.repeat(24) + ANSWER);
  });

  test('can still report an overflow', async () => {
    const { text, answer } = await slow();
    answer(new Response('maximum context length', { status: 400 }));
    expect(await text).toMatch(/data: {"error".*"context_length_exceeded","status":400}}\n\n$/);
  });

  test.each(['maxReplySeconds', 'maxSilenceSeconds'])('is given up on at %s', async (limit) => {
    const { text } = await slow({ limits: { [limit]: 60 } });
    expect(await text).toMatch(/"upstream_timeout","status":504}}\n\n$/);
  });
});

describe('the usage hook', () => {
  test('gets counts and cost, from the last counts given', async () => {
    const last = {
      usage: {
        prompt_tokens: 1000,
        completion_tokens: 50,
        total_tokens: 1100,
        prompt_tokens_details: { cached_tokens: 600 },
      },
    };
    const prices = { input: 2, cachedInput: 0.5, output: 10 };
    const { ask, reports } = await startRelay({ prices }, sse(hi, usage(1000, 1), stop, last));
    await ask();
    expect(reports).toMatchObject([
      {
        model: 'owner-model',
        inputTokens: 1000,
        cachedTokens: 600,
        outputTokens: 100,
        cost: 0.0021,
        estimated: false,
      },
    ]);
  });

  test.each([
    [{ prompt_tokens_details: { cache_write_tokens: 800 } }, {}, 0.0024],
    [{ cache_creation_input_tokens: 800 }, { cacheWrite: 4 }, 0.0036],
  ])('gets the cost of cache writes: %o', async (counts, price, cost) => {
    const prices = { input: 2, output: 10, ...price };
    const { ask, reports } = await startRelay(
      { prices },
      sse(hi, stop, { usage: { prompt_tokens: 1000, ...counts } }),
    );
    await ask();
    expect(reports).toMatchObject([{ cacheWriteTokens: 800, cost }]);
  });

  test('gets an estimate where the provider gives no counts', async () => {
    const { ask, reports } = await startRelay({}, sse(delta({ content: 'x'.repeat(400) }), stop));
    await ask();
    expect(reports).toMatchObject([
      { outputTokens: 100, estimated: true, cost: undefined, outcome: 'completed' },
    ]);
  });

  test.each(['cancel', 'signal'])('hears once of a hang-up by %s, which stops the provider', async (how) => {
    const { send, requests, reports } = await startRelay({}, hold);
    const client = new AbortController();
    const response = await send(HELLO, { signal: client.signal });
    if (how === 'signal') client.abort();
    else await response.body.cancel();
    await expect.poll(() => requests[0].closed).toBe(true);
    client.abort();
    expect(reports).toMatchObject([{ outcome: 'aborted', outputTokens: 1, estimated: true }]);
  });

  test('cannot break a reply', async () => {
    const { ask, logs } = await startRelay({ onUsage: () => Promise.reject(new Error('No database')) });
    expect((await ask()).events.at(-1)).toBe('[DONE]');
    expect(logs).toEqual([expect.stringContaining('No database')]);
  });
});
