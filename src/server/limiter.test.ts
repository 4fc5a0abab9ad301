import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ANSWER, delta, HELLO, hold, refuse, sse, startRelay, usage } from '../../test/relay/kit.js';

/** The status of a request for each of `inits`, one after another. */
async function statuses(ask, ...inits) {
  const seen = [];
  for (const init of inits) seen.push((await ask(HELLO, init)).status);
  return seen;
}
const from = (address, headers) => ({ address, headers });
const forwarded = (list) => from('10.0.0.1', { 'x-forwarded-for': list });
const costing = (tokens) => sse(delta({ content: 'Hi' }, 'stop'), usage(tokens, 0));
const oneAMinute = { limits: { requestsPerMinute: 1 } };

function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  onTestFinished(() => vi.useRealTimers());
}

describe('the rate', () => {
  test('allows three full turns a minute by default, then says how long to wait', async () => {
    setClock('2030-01-01T12:00:00Z');
    const { ask } = await startRelay();
    expect(await statuses(ask, ...Array(60).fill({}))).toEqual(Array(60).fill(200));
    vi.setSystemTime(Date.now() + 15_000);
    const { status, headers, error } = await ask();
    expect([status, error.code, headers.get('retry-after')]).toEqual([429, 'rate_limit_exceeded', '45']);
    vi.setSystemTime(Date.now() + 45_000);
    expect((await ask()).status).toBe(200);
  });

  test.each([
    ['another address', {}, from('8.0.0.1'), from('8.0.0.2'), 200],
    ['the same address, mapped to IPv6', {}, from('8.0.0.1'), from('::ffff:8.0.0.1'), 429],
    ['the same IPv6 subscriber', {}, from('2a00:1:2:300::1'), from('2a00:1:2:3ff::2'), 429],
    ['another IPv6 subscriber', {}, from('2a00:1:2:300::1'), from('2a00:1:2:400::1'), 200],
    ['no address', {}, from(null), from(null), 429],
    ['a forwarded address, untrusted', {}, forwarded('8.0.0.1'), forwarded('8.0.0.2'), 429],
    ['a forwarded address, trusted', { trustProxy: true }, forwarded('8.0.0.1'), forwarded('8.0.0.2'), 200],
    [
      'a forged first entry',
      { trustProxy: 1 },
      forwarded('8.0.0.7, 8.0.0.1'),
      forwarded('8.0.0.8, 8.0.0.1'),
      429,
    ],
    ['another port', { trustProxy: 1 }, forwarded('8.0.0.1:50'), forwarded('8.0.0.1:51'), 429],
    ['an entry that is no address', { trustProxy: 1 }, forwarded('a'), forwarded('b'), 429],
    ['two proxies', { trustProxy: '2' }, forwarded('8.0.0.1, 10.0.0.2'), forwarded('8.0.0.2, 10.0.0.2'), 200],
    [
      'a named header',
      { trustProxy: 'X-Real-IP' },
      from(null, { 'x-real-ip': '8.0.0.1' }),
      from(null, { 'x-real-ip': '8.0.0.2' }),
      200,
    ],
    ['one user at two addresses', { authorize: () => 'u1' }, from('8.0.0.1'), from('8.0.0.2'), 429],
    ['two users at one address', { authorize: () => crypto.randomUUID() }, {}, {}, 200],
  ])('is counted by visitor: %s', async (_, options, first, second, status) => {
    const { ask } = await startRelay({ ...oneAMinute, ...options });
    expect(await statuses(ask, first, second)).toEqual([200, status]);
  });

  test.each([forwarded('8.0.0.1'), from(null)])(
    'tells the owner when visitors share it (%#)',
    async (init) => {
      const { ask, logs } = await startRelay(oneAMinute);
      await statuses(ask, init, init, init);
      expect(logs).toEqual([
        expect.stringContaining('trustProxy'),
        expect.stringContaining('limits.requestsPerMinute'),
      ]);
    },
  );
});

test('the owner is told when the trusted address looks like another proxy, and it has no budget of its own', async () => {
  const { ask, logs } = await startRelay({ trustProxy: 1 }, costing(3_000_000));
  expect(await statuses(ask, forwarded('8.0.0.1, 10.0.0.2'), forwarded('8.0.0.2, 10.0.0.2'))).toEqual([
    200, 200,
  ]);
  expect(logs).toEqual([expect.stringContaining('another proxy')]);
});

describe('concurrency', () => {
  test.each([
    [{ concurrentPerVisitor: 2 }, 200],
    [{ concurrent: 2 }, 429],
  ])('%o holds until a reply ends', async (limits, otherVisitor) => {
    const { send } = await startRelay({ limits }, hold);
    const replies = await Promise.all([send(), send(), send(), send()]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 429, 429]);
    expect(replies[2].headers.get('retry-after')).toBe('2');
    expect((await send(HELLO, from('8.0.0.2'))).status).toBe(otherVisitor);
    await replies[0].body.cancel();
    expect((await send()).status).toBe(200);
  });

  test('counts a reply that began in the period before', async () => {
    setClock('2030-01-01T11:59:59Z');
    const { send } = await startRelay({ limits: { concurrentPerVisitor: 1 } }, hold);
    const first = await send();
    vi.setSystemTime(Date.now() + 2000);
    expect((await send()).status).toBe(429);
    await first.body.cancel();
    expect((await send()).status).toBe(200);
  });

  test.each([ANSWER, sse(delta({ content: 'Cut' })), refuse(500, '')])(
    'is given back however a request ends (%#)',
    async (respond) => {
      const { ask } = await startRelay({ limits: { concurrent: 1, concurrentPerVisitor: 1 } }, respond);
      await ask('not JSON');
      expect(await statuses(ask, { signal: AbortSignal.abort() }, {}, {})).not.toContain(429);
    },
  );
});

describe('the daily budget', () => {
  test('is spent by what the provider counts, until midnight UTC', async () => {
    setClock('2030-01-01T23:00:00Z');
    const { ask, logs } = await startRelay({ limits: { tokensPerDay: 1000 } }, costing(600));
    expect(await statuses(ask, from('8.0.0.1'), from('8.0.0.2'))).toEqual([200, 200]);
    const { status, error, headers } = await ask(HELLO, from('8.0.0.3'));
    expect([status, error.code, headers.get('retry-after')]).toEqual([429, 'insufficient_quota', '3600']);
    expect(logs).toEqual([expect.stringContaining('limits.tokensPerDay')]);
    vi.setSystemTime(Date.now() + 3_600_000);
    expect((await ask()).status).toBe(200);
  });

  test('cannot be spent by one visitor, by default', async () => {
    const { ask } = await startRelay({}, costing(2_000_000));
    expect(await statuses(ask, {}, {}, from('8.0.0.2'))).toEqual([200, 429, 200]);
  });

  test('cannot be reserved by one request of many tiny images', async () => {
    const { ask, requests } = await startRelay();
    const content = Array(256).fill({ type: 'image_url', image_url: { url: 'data:image/' } });
    const { error } = await ask({ stream: true, messages: Array(28).fill({ role: 'user', content }) });
    expect([error.code, requests]).toEqual(['context_length_exceeded', []]);
  });

  test("is the whole site's behind a proxy that hides its visitors", async () => {
    const { ask } = await startRelay({}, costing(4_000_000));
    expect(await statuses(ask, ...Array(4).fill(from('10.0.0.1')))).toEqual([200, 200, 200, 429]);
  });

  test('is not lifted by claiming to be a proxy', async () => {
    const { ask } = await startRelay({}, costing(2_000_000));
    expect(await statuses(ask, {}, from('8.0.0.1', { 'x-forwarded-for': '10.0.0.1' }))).toEqual([200, 429]);
  });

  test('cannot be overspent by requests side by side, or by hanging up', async () => {
    const { send } = await startRelay({ limits: { tokensPerDay: 8000, maxOutputTokens: 4096 } }, hold);
    const replies = await Promise.all([send(), send(), send(), send()]);
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 429, 429]);
    await Promise.all(replies.map(({ body }) => body.cancel()));
    expect((await send()).status).toBe(429);
  });

  test('is not spent by what the provider refused', async () => {
    const { ask } = await startRelay({ limits: { tokensPerDay: 1 } }, refuse(500, ''));
    expect(await statuses(ask, {}, {})).toEqual([502, 502]);
  });
});
