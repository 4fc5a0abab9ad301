import { describe, expect, test, vi } from 'vitest';
import {
  ANSWER,
  delta,
  HELLO,
  hold,
  refuse,
  setClock,
  sse,
  startRelay,
  usage,
} from '../../../test/relay/kit.js';

/** The status of a request for each of `inits`, one after another. */
async function statuses(ask, ...inits) {
  const seen = [];
  for (const init of inits) seen.push((await ask(HELLO, init)).status);
  return seen;
}
const from = (address, headers) => ({ address, headers });
const forwarded = (list, peer = '10.0.0.1') => from(peer, { 'x-forwarded-for': list });
const costing = (tokens) => sse(delta({ content: 'Hi' }, 'stop'), usage(tokens, 0));
const oneAMinute = { limits: { requestsPerMinute: 1 } };

describe('the rate', () => {
  test('holds for a minute, and a refusal says how long to wait and is logged', async () => {
    setClock('2030-01-01T12:00:00Z');
    const { ask, logs } = await startRelay({ limits: { requestsPerMinute: 2 } });
    expect(await statuses(ask, {}, {})).toEqual([200, 200]);
    vi.setSystemTime(Date.now() + 15_000);
    const { status, headers, error } = await ask();
    expect([status, error.code, headers.get('retry-after')]).toEqual([429, 'rate_limit_exceeded', '45']);
    expect(logs).toEqual([expect.stringContaining('limits.requestsPerMinute (2)')]);
    vi.setSystemTime(Date.now() + 45_000);
    expect((await ask()).status).toBe(200);
  });

  test.each([
    ['another address', {}, from('8.0.0.1'), from('8.0.0.2'), 200],
    ['the same address, mapped to IPv6', {}, from('8.0.0.1'), from('::ffff:8.0.0.1'), 429],
    ['the same IPv6 subscriber', {}, from('2a00:1:2:300::1'), from('2a00:1:2:3ff::2'), 429],
    ['another IPv6 subscriber', {}, from('2a00:1:2:300::1'), from('2a00:1:2:400::1'), 200],
    ['no address', {}, from(null), from(null), 429],
    ['an address from a private proxy', {}, forwarded('8.0.0.1'), forwarded('8.0.0.2'), 200],
    ['an address from a loopback proxy', {}, forwarded('8.0.0.1', '::1'), forwarded('8.0.0.2', '::1'), 200],
    [
      'an address from two private proxies',
      {},
      forwarded('8.0.0.1, fd00::1'),
      forwarded('8.0.0.2, fd00::1'),
      200,
    ],
    ['a private address from a proxy', {}, forwarded('192.168.0.1'), forwarded('192.168.0.2'), 200],
    [
      'an address before the one that the proxy saw',
      {},
      forwarded('8.0.0.7, 8.0.0.1'),
      forwarded('8.0.0.8, 8.0.0.1'),
      429,
    ],
    [
      'an address before one that is none',
      {},
      forwarded('8.0.0.7, unknown'),
      forwarded('8.0.0.8, unknown'),
      429,
    ],
    [
      'an address from a public peer',
      {},
      forwarded('8.0.0.1', '9.0.0.1'),
      forwarded('8.0.0.2', '9.0.0.1'),
      429,
    ],
    ['an address from an unknown peer', {}, forwarded('8.0.0.1', null), forwarded('8.0.0.2', null), 429],
    [
      'a forwarded address, distrusted',
      { trustProxy: false },
      forwarded('8.0.0.1'),
      forwarded('8.0.0.2'),
      429,
    ],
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

  test.each([forwarded('8.0.0.1', '9.0.0.1'), from(null)])(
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
