import { sleep } from '../../shared/values.js';
import { MIN_VISITOR_TOKENS } from '../options.js';
import type { Settings } from '../settings.js';
import { holdCounter, type CounterFactory, type Hold } from './counters.js';
import { LimitError, tooLong, tryAgain } from './limit-error.js';
import { countdownTally } from './tallies.js';
import type { Visitor } from './visitor.js';

const DAY_MS = 86_400_000;
/** One reply that is far beyond a small budget does not close it for weeks. */
const MAX_CHARGE_MS = 2 * DAY_MS;
/** With the wait for a first chunk, this stays under the 30 seconds of silence that some hosts allow. */
const MAX_WAIT_MS = 15_000;
const POLL_MS = 250;
/** A reply holds this much output at first, and as much again whenever it has written that. Few come near the cap. */
const OUTPUT_STEP = 4000;

interface Budget {
  limit: 'tokensPerDay' | 'tokensPerVisitorPerDay';
  key: string;
}

/** The tokens that one reply holds. */
export interface Reservation {
  /** Holds more if the reply has outgrown its hold. Rejects if other replies hold all that is left. */
  cover(outputTokens: number): Promise<unknown> | undefined;
  /** Replaces what was held with what was spent. */
  settle(spentTokens: number): Promise<unknown>;
}

/**
 * The site's and each visitor's tokens. A budget holds a day's worth and refills in a day, so what has been spent is
 * kept as the time until it is full again.
 */
export function createBudgets({ limits, chosenLimits }: Settings, counter: CounterFactory) {
  const refill = counter(countdownTally('spent'));
  const hold = holdCounter(counter, 'held', limits.maxReplySeconds);
  const outputStep = Math.min(OUTPUT_STEP, limits.maxOutputTokens);

  function budgetsOf({ key, crowd }: Visitor): Budget[] {
    const own: Budget = { limit: 'tokensPerVisitorPerDay', key };
    const site: Budget = { limit: 'tokensPerDay', key: 'site' };
    // The visitor's is first: one whose own budget is spent must not hold any of the site's.
    const budgets = crowd && chosenLimits.tokensPerVisitorPerDay === undefined ? [site] : [own, site];
    return budgets.filter(({ limit }) => limits[limit] < Infinity);
  }

  /** Gives the tokens that are spent and not yet refilled. A budget whose size is changed starts afresh. */
  async function spend({ limit, key }: Budget, tokens: number): Promise<number> {
    const size = limits[limit];
    const { msLeft } = await refill(
      `${size}:${key}`,
      Math.min(Math.ceil((tokens * DAY_MS) / size), MAX_CHARGE_MS),
    );
    return (msLeft * size) / DAY_MS;
  }

  /** Says whether the input fits beside what other replies hold. Throws if it would not fit without them either. */
  async function hasRoom(budget: Budget, inputTokens: number, { others }: Hold): Promise<boolean> {
    const size = limits[budget.limit];
    if (inputTokens > Math.max(size, MIN_VISITOR_TOKENS)) throw tooLong(budget.limit, `${size} tokens`);
    const lacking = (await spend(budget, 0)) + Math.min(inputTokens, size) - size;
    if (lacking <= 0) return lacking + others <= 0;
    throw spentError(budget, ((lacking / size) * DAY_MS) / 1000);
  }

  /** Holds tokens in every budget, or else in none, and then gives the budget that had no room. */
  async function holdAll(budgets: Budget[], inputTokens: number): Promise<Hold[] | Budget> {
    const holds: Hold[] = [];
    let held = false;
    try {
      for (const budget of budgets) {
        holds.push(await hold(budget.key, inputTokens + outputStep));
        if (!(await hasRoom(budget, inputTokens, holds.at(-1)!))) return budget;
      }
      held = true;
      return holds;
    } finally {
      if (!held) await releaseAll(holds);
    }
  }

  function reservation(budgets: Budget[], inputTokens: number, first: Hold[]): Reservation {
    const holds = first.map((held) => Promise.resolve(held));
    let heldOutput = outputStep;

    async function holdMore(budget: Budget, own: number) {
      const more = hold(budget.key, outputStep);
      holds.push(more);
      const [{ others: held }, spent] = await Promise.all([more, spend(budget, 0)]);
      // A reply that is alone may finish: it overdraws the budget by its own size at most.
      if (held > own && spent + held > limits[budget.limit]) throw spentError(budget);
    }

    return {
      cover(outputTokens) {
        if (outputTokens <= heldOutput) return undefined;
        const own = inputTokens + heldOutput;
        heldOutput += outputStep;
        return Promise.all(budgets.map((budget) => holdMore(budget, own)));
      },
      async settle(tokens) {
        // Charged first, so that the tokens are at no moment neither held nor spent.
        await Promise.all(budgets.map((budget) => spend(budget, tokens)));
        return releaseAll(await Promise.all(holds));
      },
    };
  }

  /** Holds tokens for a reply. If other replies hold all that is left, it waits for one of them to end. */
  return async function reserve(visitor: Visitor, inputTokens: number, signal: AbortSignal) {
    const budgets = budgetsOf(visitor);
    const deadline = Date.now() + MAX_WAIT_MS;
    for (;;) {
      const result = await holdAll(budgets, inputTokens);
      if (Array.isArray(result)) return reservation(budgets, inputTokens, result);
      if (Date.now() > deadline || signal.aborted) throw tryAgain(result.limit, 'The assistant is busy.');
      await sleep(POLL_MS * (0.5 + Math.random()));
    }
  };
}

const spentError = ({ limit }: Budget, retryAfter?: number) =>
  new LimitError(limit, 429, 'insufficient_quota', "The assistant's budget is spent for now.", retryAfter);

const releaseAll = (holds: Hold[]) => Promise.all(holds.map((hold) => hold.release()));
