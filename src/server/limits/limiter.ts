import type { Settings } from '../settings.js';
import { createBudgets, type Reservation } from './budget.js';
import { counterFactory, holdCounter, type Hold } from './counters.js';
import { tryAgain } from './limit-error.js';
import { windowTally } from './tallies.js';
import type { Visitor } from './visitor.js';

/** A request takes up to four times its bytes of the heap, so this leaves most of a 512 MB heap to other visitors. */
const VISITOR_BYTES = 48 * 1024 * 1024;

/** One admitted request. Its steps throw a `LimitError`, and `close` must follow whatever happens. */
export interface Pass {
  /** Counts memory that the request takes, as its body arrives. */
  holdBytes(bytes: number): void;
  /** Takes a place among the replies and tool calls in progress. */
  takePlace(): Promise<void>;
  /** Takes a place and holds tokens. This comes after the upload, so that a stalled one keeps nobody waiting. */
  beginReply(inputTokens: number, signal: AbortSignal): Promise<Reservation>;
  /** Gives back all that the request held, and charges the budgets. */
  close(spentTokens: number): Promise<void>;
}

/** Gives a function that admits a visitor's request, or throws a `LimitError`. */
export function createLimiter(settings: Settings): (visitor: Visitor) => Promise<Pass> {
  const { limits } = settings;
  const counter = counterFactory(settings);
  const countRequest = counter(windowTally('requests', 60));
  const holdPlace = holdCounter(counter, 'replies', limits.maxReplySeconds);
  const reserve = createBudgets(settings, counter);
  const maxVisitorBytes = Math.max(VISITOR_BYTES, limits.maxBodyBytes * 4);
  const visitorBytes = new Map<string, number>();
  let replies = 0;

  function addBytes(key: string, bytes: number): number {
    const total = (visitorBytes.get(key) ?? 0) + bytes;
    if (total) visitorBytes.set(key, total);
    else visitorBytes.delete(key);
    return total;
  }

  return async (visitor) => {
    const { total, msLeft } = await countRequest(visitor.key, 1);
    if (total > limits.requestsPerMinute)
      throw tryAgain('requestsPerMinute', 'Too many requests.', msLeft / 1000);

    let ownBytes = 0;
    let place: Hold | undefined;
    let reservation: Reservation | undefined;
    async function takePlace() {
      if (replies >= limits.concurrent) throw tryAgain('concurrent', 'The assistant is busy.');
      replies++;
      place = await holdPlace(visitor.key, 1);
      if (place.others >= limits.concurrentPerVisitor)
        throw tryAgain('concurrentPerVisitor', 'Too many replies are in progress.');
    }
    return {
      holdBytes(bytes) {
        ownBytes += bytes;
        if (addBytes(visitor.key, bytes) > maxVisitorBytes)
          throw tryAgain('maxBodyBytes', 'Too many large requests are in progress.');
      },
      takePlace,
      async beginReply(inputTokens, signal) {
        await takePlace();
        reservation = await reserve(visitor, inputTokens, signal);
        return reservation;
      },
      async close(spentTokens) {
        addBytes(visitor.key, -ownBytes);
        if (place) replies--;
        await Promise.all([place?.release(), reservation?.settle(spentTokens)]);
      },
    };
  };
}
