import { describe, expect, test } from 'vitest';
import { ANSWER, hold, mockProvider, read } from './kit.js';
import { envFor, scratchFolder, startProcess } from './processes.js';
import { freePort, runRedis, skipRedis } from './redis-server.js';

/** Two relay processes that share one Redis. */
async function startPair(env, respond = ANSWER, { redisUp = true } = {}) {
  const [port, cwd, provider] = [await freePort(), scratchFolder(), await mockProvider(respond)];
  const startRedis = () => runRedis(port, cwd);
  const redis = redisUp && (await startRedis());
  const options = { env: { ...envFor(provider), REDIS_URL: `redis://127.0.0.1:${port}`, ...env } };
  const [a, b] = await Promise.all([startProcess(options), startProcess(options)]);
  return { a, b, redis, startRedis, provider };
}

async function statuses(...relays) {
  const seen = [];
  for (const relay of relays) seen.push((await relay.ask()).status);
  return seen;
}

const redisIs = (state, ...relays) =>
  Promise.all(relays.map((relay) => expect.poll(relay.health).toEqual({ status: 'ok', redis: state })));

/** A relay goes back to Redis with the first request after a short rest. */
const rejoin = (relay) =>
  expect
    .poll(async () => (await relay.ask({ body: '' })) && relay.output, { interval: 250 })
    .toContain('Redis is back');

describe.skipIf(skipRedis)('two relays on one Redis', () => {
  test('share the rate, even for requests side by side', async () => {
    const { a, b, provider } = await startPair({ RELAY_REQUESTS_PER_MINUTE: '5' });
    const replies = await Promise.all([a, b, a, b, a, b, a, b].map((relay) => relay.ask()));
    const refused = replies.filter(({ status }) => status === 429);
    expect([provider.requests.length, refused.length]).toEqual([5, 3]);
    expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(0);
  });

  test('share the daily budget', async () => {
    const { a, b } = await startPair({ RELAY_TOKENS_PER_DAY: '30' });
    expect(await statuses(a, b, a, b)).toEqual([200, 200, 429, 429]);
  });

  test('share concurrency, and give back a place that was left while Redis was down', async () => {
    const limits = { RELAY_CONCURRENT_PER_VISITOR: '1', RELAY_REQUESTS_PER_MINUTE: 'Infinity' };
    const { a, b, redis, startRedis, provider } = await startPair(limits, hold);
    const held = await a.send();
    expect(await statuses(b)).toEqual([429]);

    redis.child.kill('SIGTERM');
    await redis.exited;
    provider.requests[0].response.end(ANSWER);
    expect((await read(held)).events.at(-1)).toBe('[DONE]');

    await startRedis();
    await rejoin(a);
    await redisIs('up', b);
    expect((await b.send()).status).toBe(200);
  });

  test('go on, each with its own count, when Redis dies', async () => {
    const { a, b, redis } = await startPair({ RELAY_REQUESTS_PER_MINUTE: '3' });
    expect(await statuses(a, a)).toEqual([200, 200]);
    redis.child.kill('SIGKILL');
    await redisIs('down', a, b);
    expect(await statuses(a, a, b)).toEqual([200, 429, 200]);
    expect(a.output.match(/Redis is unavailable/g)).toHaveLength(1);
  });

  test('go on when Redis hangs', async () => {
    const { a, redis } = await startPair({ RELAY_REQUESTS_PER_MINUTE: '2' });
    redis.child.kill('SIGSTOP');
    expect(await statuses(a, a, a)).toEqual([200, 200, 429]);
  });

  test('start without Redis, and tell it what they spent once it is up', async () => {
    const limits = { RELAY_TOKENS_PER_DAY: '30', RELAY_REQUESTS_PER_MINUTE: 'Infinity' };
    const { a, b, startRedis } = await startPair(limits, ANSWER, { redisUp: false });
    expect(await statuses(a, a, a)).toEqual([200, 200, 429]);
    await startRedis();
    await rejoin(a);
    await redisIs('up', b);
    expect((await b.ask()).error?.code).toBe('insufficient_quota');
  });
});
