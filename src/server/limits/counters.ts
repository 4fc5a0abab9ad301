import { describeError } from '../relay-error.js';
import type { Settings } from '../settings.js';
import { within } from '../within.js';
import { windowTally, type Add, type Reading, type Tally } from './tallies.js';

const REDIS_TIMEOUT_MS = 500;
/** How long Redis is left alone after a failure, so that requests do not each wait for it. */
const REDIS_REST_MS = 2000;

/** Makes a counter, which never rejects. */
export type CounterFactory = (tally: Tally) => Add;

/** Every count is kept in memory as well as in Redis, so losing Redis neither stops the relay nor lifts a limit. */
export function counterFactory({ redis, log }: Settings): CounterFactory {
  let failedAt: number | undefined;
  const repayments: (() => void)[] = [];

  function fail(reason: string) {
    if (failedAt === undefined) log(`Redis is unavailable, so this copy counts by itself for now: ${reason}`);
    failedAt = Date.now();
  }

  function recover() {
    if (failedAt === undefined) return;
    failedAt = undefined;
    for (const repay of repayments) repay();
    log('Redis is back.');
  }

  return (tally) => {
    const local = tally.inMemory();
    if (!redis) return local.add;

    const shared = tally.inRedis(redis);
    /** What Redis has missed: tokens spent, and places given back. */
    let owed = tally.inMemory();

    async function share(key: string, amount: number): Promise<Reading | undefined> {
      try {
        const reading = await shared(key, amount);
        // A Redis that came back empty is given back what it never counted.
        if (reading.total < 0) shared(key, -reading.total).catch(() => {});
        return reading;
      } catch (error) {
        fail(describeError(error));
        void owed.add(key, amount);
        return undefined;
      }
    }

    repayments.push(() => {
      const debts = owed.totals();
      owed = tally.inMemory();
      for (const [key, amount] of debts) if (amount) void share(key, amount);
    });

    return async (key, amount) => {
      const own = await local.add(key, amount);
      if (failedAt !== undefined && Date.now() - failedAt < REDIS_REST_MS) {
        void owed.add(key, amount);
        return own;
      }
      const reading = await within(REDIS_TIMEOUT_MS, share(key, amount));
      if (reading) recover();
      else fail('it does not answer.');
      return reading && reading.total >= own.total ? reading : own;
    };
  };
}

export interface Hold {
  /** What other requests held under the same key when this one began to. */
  others: number;
  release(): Promise<unknown>;
}

/**
 * Counts what replies in progress hold, such as places. A hold is counted under the period in which it began, so those
 * of a copy that crashed lapse by themselves.
 */
export function holdCounter(counter: CounterFactory, name: string, longestSeconds: number) {
  const periodSeconds = Math.min(longestSeconds, 3600);
  const add = counter(windowTally(name, periodSeconds * 3));
  return async (key: string, amount: number): Promise<Hold> => {
    const period = Math.floor(Date.now() / 1000 / periodSeconds);
    const [current, earlier] = await Promise.all([
      add(`${period}:${key}`, amount),
      add(`${period - 1}:${key}`, 0),
    ]);
    return {
      others: current.total + earlier.total - amount,
      release: () => add(`${period}:${key}`, -amount),
    };
  };
}
