import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { ask, end, providerFor, say, sse } from '../../../test/support/provider.js';
import { liveText, scriptedModel } from '../../testing/index.js';

const busy = (headers = {}, status = 429) =>
  Response.json({ error: { message: 'Busy.' } }, { status, headers });
const never = () => new Promise<never>(() => {});

describe('the endpoint', () => {
  test.each([
    ['https://a.test/v1', 'https://a.test/v1/chat/completions'],
    [' HTTPS://A.test/v1// \n', 'https://a.test/v1/chat/completions'],
    ['https://a.test', 'https://a.test/chat/completions'],
    ['https://a.test/v1/chat/completions/', 'https://a.test/v1/chat/completions'],
    ['https://a.test/api/chat?api-version=1', 'https://a.test/api/chat/chat/completions?api-version=1'],
  ])('%j is %s', async (endpoint, url) => {
    const model = scriptedModel([(_, request) => request.url]);
    expect((await ask(providerFor(model.fetch, { endpoint }))).text).toBe(url);
  });

  test.each([
    '',
    ' ',
    'localhost:11434/v1',
    'https://',
    'https://me:secret@a.test',
    '/relative/without/a/page',
  ])('%j is a setup failure', async (endpoint) => {
    expect((await ask(providerFor(never, { endpoint }))).error.kind).toBe('setup');
  });
});

describe('over time', () => {
  beforeAll(() => Promise.all([import('./functions.js'), import('../transport/failure.js')]));
  beforeEach(
    () =>
      void vi.useFakeTimers({ now: Date.UTC(2030, 0, 1), toFake: ['Date', 'setTimeout', 'clearTimeout'] }),
  );
  afterEach(() => {
    expect(vi.getTimerCount()).toBe(0);
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  /** Asks, and skips each wait for a retry. `waits` has their lengths. */
  async function askAndSkip(provider) {
    const waits = [];
    const reply = await ask(provider, {}, ({ retry }) => {
      if (!retry) return;
      waits.push(retry.at - Date.now());
      setImmediate(() => vi.advanceTimersByTime(waits.at(-1)));
    });
    return { ...reply, waits };
  }

  test('retries back off, and end with the last failure', async () => {
    const model = scriptedModel(() => busy({}, 503));
    const { error, retries, waits } = await askAndSkip(providerFor(model.fetch));
    expect(retries).toMatchObject([1, 2, 3].map((attempt) => ({ kind: 'server', attempt })));
    expect(waits.map((wait) => Math.ceil(wait / 500))).toEqual([1, 2, 4]);
    expect([error.kind, error.message, model.requests.length]).toEqual(['server', 'Busy.', 4]);
  });

  test.each([
    ['seconds', () => busy({ 'retry-after': '7' })],
    ['a date', () => busy({ 'retry-after': 'Tue, 01 Jan 2030 00:00:07 GMT' })],
    ['milliseconds', () => busy({ 'retry-after-ms': '7000' })],
    ['retryDelay', () => Response.json([{ error: { details: [{ retryDelay: '7s' }] } }], { status: 429 })],
  ])('a wait given as %s is kept', async (_, refusal) => {
    const { waits, text } = await askAndSkip(providerFor(scriptedModel([refusal, 'Hi.']).fetch));
    expect([waits, text]).toEqual([[7000], 'Hi.']);
  });

  test('a long wait is a failure that says how long', async () => {
    const { error, retries } = await ask(providerFor(scriptedModel([busy({ 'retry-after': '3600' })]).fetch));
    expect([error.kind, error.message, retries]).toEqual(['rate-limit', 'Busy. (Try again in 60 min.)', []]);
  });

  test.each([400, 401, 402, 404, 413])('%i is not retried', async (status) => {
    const { error, retries } = await ask(providerFor(scriptedModel([busy({}, status)]).fetch));
    expect([error.name, retries]).toEqual(['ProviderError', []]);
  });

  test('headers are read again for each retry, after a lost connection too', async () => {
    const tokens = [];
    const { fetch } = scriptedModel([busy(), 'Hi.']);
    let count = 0;
    const provider = providerFor(
      (request) =>
        tokens.push(request.headers.get('x-token')) > 1 ? fetch(request) : Promise.reject(new TypeError()),
      { headers: async () => ({ 'X-Token': `t${++count}` }) },
    );
    const { retries, text } = await askAndSkip(provider);
    expect([tokens, retries.map(({ kind }) => kind), text]).toEqual([
      ['t1', 't2', 't3'],
      ['network', 'rate-limit'],
      'Hi.',
    ]);
  });

  test('headers that fail say so, without showing a bad value', async () => {
    const thrown = await ask(providerFor(never, { headers: () => Promise.reject(new Error('Signed out')) }));
    expect(thrown.error).toMatchObject({ kind: 'auth', message: expect.stringContaining('Signed out') });
    const illegal = await ask(providerFor(never, { headers: { authorization: 'sec\nret' } }));
    expect(illegal.error.kind).toBe('auth');
    expect(illegal.error.message).not.toContain('sec');
  });

  test('a connection lost in mid-reply is not retried', async () => {
    let connection;
    const body = new ReadableStream({ start: (controller) => void (connection = controller) });
    connection.enqueue(new TextEncoder().encode(sse(say('Hel'))));
    const reply = await ask(
      providerFor(async () => new Response(body)),
      {},
      () => connection.error(new TypeError()),
    );
    expect(reply).toMatchObject({ text: 'Hel', error: { kind: 'cut-off' }, retries: [] });
  });

  test('only silence times out, not a long reply', async () => {
    const text = liveText('.');
    const model = scriptedModel([{ text }]);
    let pieces = 0;
    const reply = await ask(providerFor(model.fetch, { idleTimeout: 1000 }), {}, () =>
      setImmediate(() => {
        vi.advanceTimersByTime(++pieces < 5 ? 999 : 1000);
        text.write('.');
      }),
    );
    expect(reply).toMatchObject({ text: '.....', error: { kind: 'timeout' } });
    expect(model.hangUps).toHaveLength(1);
  });

  test.each([
    ['headers', (reached) => providerFor(never, { headers: () => reached() })],
    ['a response', (reached) => providerFor(reached)],
  ])('waiting for %s can time out or be stopped', async (_, provider) => {
    const after = (action: () => void) => provider(() => (setImmediate(action), never()));
    expect((await ask(after(() => vi.advanceTimersByTime(120_000)))).error.kind).toBe('timeout');
    const stop = new AbortController();
    expect(
      (
        await ask(
          after(() => stop.abort()),
          { signal: stop.signal },
        )
      ).error.name,
    ).toBe('AbortError');
  });

  test.each([
    ['a stream', () => ({ text: liveText('Hel') })],
    ['the wait for a retry', () => busy({ 'retry-after': '30' })],
  ])('stopping ends %s at once', async (_, step) => {
    const model = scriptedModel(step);
    const stop = new AbortController();
    const { error } = await ask(providerFor(model.fetch), { signal: stop.signal }, () =>
      setImmediate(() => stop.abort()),
    );
    expect([error.name, model.requests.length]).toEqual(['AbortError', 1]);
  });

  test('a reader that leaves early hangs up', async () => {
    const model = scriptedModel([{ text: liveText('Hel') }]);
    await ask(providerFor(model.fetch), {}, () => {
      throw new Error('Enough');
    });
    expect(model.hangUps).toHaveLength(1);
  });

  test('offline, it waits for the network without using up retries', async () => {
    const network = Object.assign(new EventTarget(), { onLine: false });
    vi.stubGlobal('navigator', network);
    vi.stubGlobal('addEventListener', network.addEventListener.bind(network));
    const { fetch } = scriptedModel(['Back.']);
    const provider = providerFor(
      (request) => (network.onLine ? fetch(request) : Promise.reject(new TypeError())),
      { maxRetries: 0 },
    );
    const reply = await ask(provider, {}, () =>
      setImmediate(() => {
        network.onLine = true;
        network.dispatchEvent(new Event('online'));
      }),
    );
    expect(reply).toMatchObject({ text: 'Back.', retries: [{ kind: 'offline', attempt: 1 }] });
  });
});

test.each([
  ['model_context_window_exceeded', 'cut-off'],
  ['RECITATION', 'filtered'],
  ['PROHIBITED_CONTENT', 'filtered'],
  ['cancelled', 'server'],
])('a reply that ends with %s is no answer', async (reason, kind) => {
  const fetch = async () => new Response(sse(say('The total is 1')) + end(reason));
  expect((await ask(providerFor(fetch))).error.kind).toBe(kind);
});

test('a request that the relay waited minutes for is not retried unasked', async () => {
  const fetch = async () => Response.json({ error: { code: 'upstream_timeout' } }, { status: 504 });
  expect(await ask(providerFor(fetch))).toMatchObject({ error: { kind: 'timeout' }, retries: [] });
});
