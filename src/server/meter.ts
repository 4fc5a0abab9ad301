import { estimateTokens } from './chat-request.js';
import type { ChatHandlerOptions, UsageReport } from './options.js';
import { writtenText, type Chunk, type ChunkUsage } from './upstream/chunk.js';

export type Spending = Pick<
  UsageReport,
  'inputTokens' | 'cachedTokens' | 'cacheWriteTokens' | 'outputTokens' | 'estimated' | 'cost'
>;
type Prices = ChatHandlerOptions['prices'];

/** What providers commonly ask for reading and writing their cache, as multiples of the price of input. */
const CACHE_READ_RATE = 0.1;
const CACHE_WRITE_RATE = 1.25;
/** A reply that is stopped may be billed for reasoning that never showed, or be written to its end. */
const UNSEEN_OUTPUT = { least: 2000, perSecond: 100 };

const count = (value: unknown) =>
  typeof value === 'number' && value > 0 && value < Infinity ? Math.ceil(value) : 0;

/** Follows one reply, to say what it cost however it ends. */
export class Meter {
  started = false;
  #usage: ChunkUsage | undefined;
  #output = 0;

  constructor(
    private readonly inputTokens: number,
    private readonly prices: Prices,
  ) {}

  /** An estimate of what the reply has shown so far. */
  get outputTokens(): number {
    return this.#output;
  }

  add(chunk: Chunk): void {
    this.started = true;
    const usage = chunk.usage ?? chunk.x_groq?.usage;
    if (count(usage?.prompt_tokens)) this.#usage = usage;
    const written = writtenText(chunk.choices?.[0]?.delta);
    if (written) this.#output += Math.max(1, estimateTokens(written));
  }

  /** Counts that came before the end of a reply are only a floor. */
  total(whole: boolean): Spending {
    const usage = this.#usage;
    const details = usage?.prompt_tokens_details;
    const inputTokens = count(usage?.prompt_tokens) || this.inputTokens;
    const cachedTokens = Math.min(count(details?.cached_tokens), inputTokens);
    const written = count(details?.cache_write_tokens ?? usage?.cache_creation_input_tokens);
    const cacheWriteTokens = Math.min(written, inputTokens - cachedTokens);
    // Gemini counts thinking in the total alone.
    const counted = Math.max(count(usage?.completion_tokens), count(usage?.total_tokens) - inputTokens);
    const estimated = !usage || !whole;
    const outputTokens = estimated ? Math.max(counted, Math.ceil(this.#output)) : counted;
    const tokens = { inputTokens, cachedTokens, cacheWriteTokens, outputTokens };
    return { ...tokens, estimated, cost: this.prices ? costOf(tokens, this.prices) / 1e6 : usage?.cost };
  }
}

function costOf(
  { inputTokens, cachedTokens, cacheWriteTokens, outputTokens }: Omit<Spending, 'estimated' | 'cost'>,
  { input, output, cachedInput = input, cacheWrite = input * CACHE_WRITE_RATE }: NonNullable<Prices>,
): number {
  const fresh = inputTokens - cachedTokens - cacheWriteTokens;
  return fresh * input + cachedTokens * cachedInput + cacheWriteTokens * cacheWrite + outputTokens * output;
}

/** What a reply takes from the budgets: its tokens, with those of the cache weighed by their price. */
export function budgetTokens(report: UsageReport, prices: Prices, maxOutputTokens: number): number {
  const rate = (price: number | undefined, usual: number) =>
    price !== undefined && prices?.input ? price / prices.input : usual;
  const wasStopped = report.estimated && report.outcome !== 'completed';
  const unseen = Math.max(UNSEEN_OUTPUT.least, (report.durationMs / 1000) * UNSEEN_OUTPUT.perSecond);
  const outputTokens = Math.max(report.outputTokens, wasStopped ? Math.min(unseen, maxOutputTokens) : 0);
  return costOf(
    { ...report, outputTokens },
    {
      input: 1,
      output: 1,
      cachedInput: rate(prices?.cachedInput, CACHE_READ_RATE),
      cacheWrite: rate(prices?.cacheWrite, CACHE_WRITE_RATE),
    },
  );
}
