import type { CallAnswer, CallRequest } from '../../shared/server-tools.js';
import { digest, sleep } from '../../shared/values.js';
import { describeError, RelayError } from '../relay-error.js';
import type { Settings } from '../settings.js';
import { memoryRecords, redisRecords } from './call-records.js';
import type { ToolContext } from './options.js';

const POLL_MS = 100;
const MAX_KEPT_CHARACTERS = 100_000;
const NO_ANSWER: CallAnswer = {
  type: 'lost',
  cause: 'This call was made before, and its result is not known.',
};

interface CallRecord {
  fingerprint: string;
  answer?: CallAnswer;
}

/** Gives a function that runs a write once for its id. A second request with that id gets the first one's answer. */
export function atMostOnce({ redis, log }: Settings) {
  const records = redis ? redisRecords(redis) : memoryRecords();

  return async (
    { id, name, input }: CallRequest,
    { user, signal }: ToolContext,
    run: () => Promise<CallAnswer>,
  ): Promise<CallAnswer> => {
    // Without the address, which can change between two tries of one request.
    const key = `${id} ${user ?? ''}`;
    const fingerprint = digest(JSON.stringify([name, input]));
    const record = (answer?: CallAnswer) => JSON.stringify({ fingerprint, answer } satisfies CallRecord);

    let earlier: string;
    try {
      earlier = await records.claim(key, record());
    } catch (error) {
      log(`${name} was refused, because Redis cannot record the call: ${describeError(error)}`);
      return { type: 'unavailable', cause: 'The server cannot make changes at the moment.' };
    }

    if (!earlier) {
      const answer = await run();
      const whole = record(answer);
      await records
        .replace(key, whole.length > MAX_KEPT_CHARACTERS ? record(NO_ANSWER) : whole)
        .catch((error: unknown) => log(`Redis cannot record the result of ${name}: ${describeError(error)}`));
      return answer;
    }

    while (earlier && !signal.aborted) {
      const first = JSON.parse(earlier) as CallRecord;
      if (first.fingerprint !== fingerprint)
        throw new RelayError(409, 'id_in_use', 'Another call has used this id.');
      if (first.answer) return first.answer;
      await sleep(POLL_MS);
      earlier = await records.claim(key, earlier).catch(() => '');
    }
    return NO_ANSWER;
  };
}
