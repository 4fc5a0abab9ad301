import { once } from 'node:events';
import { CliError } from '../shared/cli-error.js';
import { describeError } from './relay-error.js';
import { within } from './within.js';

const FIRST_CONNECTION_MS = 3000;

/** A client that keeps reconnecting. A Redis that is down does not stop the relay from starting. */
export async function connectRedis(url: string) {
  if (!/^rediss?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new CliError('REDIS_URL must be a URL such as redis://localhost:6379.');
  }
  const { Redis } = await import('ioredis');
  // A command must fail at once rather than wait: the relay has its own count to go by.
  const redis = new Redis(new URL(url.replace(/^\w+/, (scheme) => scheme.toLowerCase())).href, {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    socketTimeout: 10_000,
  });
  // The relay reports an outage once, where this would report every attempt.
  redis.on('error', () => {});
  try {
    await within(FIRST_CONNECTION_MS, once(redis, 'ready'));
  } catch (error) {
    if (/WRONGPASS|NOAUTH/.test(describeError(error)))
      throw new CliError('Redis refused the password in REDIS_URL.');
    console.warn(`Redis is unavailable, so this copy counts by itself for now: ${describeError(error)}`);
  }
  return redis;
}
