// The two kinds of number that the limits keep, each in memory and in Redis.
import type { RateLimiterRes } from 'rate-limiter-flexible';
import RateLimiterMemory from 'rate-limiter-flexible/lib/RateLimiterMemory.js';
import RateLimiterRedis from 'rate-limiter-flexible/lib/RateLimiterRedis.js';

export const PREFIX = 'webmcp-chat';
const FIRST_SWEEP_SIZE = 1000;

export interface Reading {
  total: number;
  /** Until the total is zero again. */
  msLeft: number;
}

/** Adds to the total under a key, and reads it. */
export type Add = (key: string, amount: number) => Promise<Reading>;

export interface Tally {
  inMemory(): { add: Add; totals(): [key: string, total: number][] };
  inRedis(client: object): Add;
}

/** A count that lasts for some seconds from its first use. */
export function windowTally(name: string, duration: number): Tally {
  const window = { duration, points: Number.MAX_SAFE_INTEGER };
  const adder =
    (count: (key: string, amount: number) => Promise<RateLimiterRes | null>): Add =>
    async (key, amount) => {
      const counted = await count(key, amount);
      return { total: counted?.consumedPoints ?? 0, msLeft: counted?.msBeforeNext ?? 0 };
    };
  return {
    inMemory() {
      const store = new RateLimiterMemory(window);
      return {
        // Adding nothing would still make a record, with a timer of its own.
        add: adder((key, amount) => (amount ? store.penalty(key, amount) : store.get(key))),
        totals: () => store.dump().storage.map(({ key, value }) => [String(key), value]),
      };
    },
    inRedis(client) {
      const store = new RateLimiterRedis({
        ...window,
        keyPrefix: `${PREFIX}:${name}`,
        storeClient: client,
        useRedisPackage: !isIoredis(client),
        rejectIfRedisNotReady: true,
      });
      return adder((key, amount) => store.penalty(key, amount));
    },
  };
}

/** The total is the key's time to live, so copies need no common clock. */
const EXTEND_SCRIPT = `
local ms = math.max(redis.call('pttl', KEYS[1]), 0) + ARGV[1]
if ms > 0 then redis.call('set', KEYS[1], '', 'px', ms) end
return ms`;

/** A number of milliseconds that runs down as time passes. */
export const countdownTally = (name: string): Tally => ({
  inMemory() {
    const endsAt = new Map<string, number>();
    const msLeft = (key: string) => Math.max((endsAt.get(key) ?? 0) - Date.now(), 0);
    let sweepSize = FIRST_SWEEP_SIZE;
    return {
      async add(key, ms) {
        if (endsAt.size > sweepSize) {
          for (const other of endsAt.keys()) if (!msLeft(other)) endsAt.delete(other);
          sweepSize = FIRST_SWEEP_SIZE + endsAt.size * 2;
        }
        const total = msLeft(key) + ms;
        if (ms) endsAt.set(key, Date.now() + total);
        return { total, msLeft: total };
      },
      totals: () => [...endsAt.keys()].map((key) => [key, msLeft(key)]),
    };
  },
  inRedis: (client) => async (key, ms) => {
    const total = Number(await evaluate(client, EXTEND_SCRIPT, `${PREFIX}:${name}:${key}`, String(ms)));
    return { total, msLeft: total };
  },
});

const isIoredis = (client: object) => 'defineCommand' in client;

interface RedisClient {
  /** Of `ioredis`. */
  status?: string;
  /** Of `redis`. */
  isReady?: boolean;
  eval(script: string, ...rest: unknown[]): Promise<unknown>;
}

export function evaluate(client: object, script: string, key: string, argument: string): Promise<unknown> {
  const redis = client as RedisClient;
  // Both clients would queue the command until they are connected.
  if (redis.isReady === false || (redis.status ?? 'ready') !== 'ready')
    throw new Error('It is not connected.');
  return isIoredis(client)
    ? redis.eval(script, 1, key, argument)
    : redis.eval(script, { keys: [key], arguments: [argument] });
}
