// Where the relay notes each write before it starts: in Redis if there is one, and otherwise in memory.
import { evaluate, PREFIX } from '../limits/tallies.js';
import { within } from '../within.js';

const LIFE_SECONDS = 3600;
const REDIS_TIMEOUT_MS = 2000;
const MAX_CHARACTERS = 32_000_000;

export interface CallRecords {
  /** Stores the value unless the key has one. Gives the earlier value, or `''` if there was none. */
  claim(key: string, value: string): Promise<string>;
  replace(key: string, value: string): Promise<unknown>;
}

const REPLACE = `redis.call('set', KEYS[1], ARGV[1], 'ex', ${LIFE_SECONDS}) return ''`;
const CLAIM = `local earlier = redis.call('get', KEYS[1]) if earlier then return earlier end ${REPLACE}`;

export function redisRecords(client: object): CallRecords {
  const run = (script: string) => async (key: string, value: string) => {
    const reply = await within(REDIS_TIMEOUT_MS, evaluate(client, script, `${PREFIX}:call:${key}`, value));
    if (reply === undefined) throw new Error('It does not answer.');
    return reply as string;
  };
  return { claim: run(CLAIM), replace: run(REPLACE) };
}

export function memoryRecords(): CallRecords {
  /** Oldest first. */
  const records = new Map<string, { value: string; expiresAt: number }>();
  let characters = 0;

  function remove(key: string) {
    const record = records.get(key);
    if (record) characters -= key.length + record.value.length;
    records.delete(key);
  }

  function store(key: string, value: string) {
    remove(key);
    records.set(key, { value, expiresAt: Date.now() + LIFE_SECONDS * 1000 });
    characters += key.length + value.length;
    for (const [oldest, { expiresAt }] of records) {
      if (characters <= MAX_CHARACTERS && expiresAt > Date.now()) break;
      remove(oldest);
    }
    return '';
  }

  return {
    claim: async (key, value) => records.get(key)?.value ?? store(key, value),
    replace: async (key, value) => store(key, value),
  };
}
