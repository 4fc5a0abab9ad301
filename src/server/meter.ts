import { estimateTokens } from './chat-request.js';
import { writtenText, type Chunk, type ChunkUsage } from './upstream/chunk.js';
import type { ChatHandlerOptions, UsageReport } from './options.js';

export type Spending = Pick<
  UsageReport,
  'inputTokens' | 'cachedTokens' | 'outputTokens' | 'estimated' | 'cost'
>;

const count = (value: unknown) =>
  typeof value === 'number' && value > 0 && value < Infinity ? Math.ceil(value) : 0;

/** Follows one reply, to say what it cost however it ends. */
export class Meter {
  started = false;
  #usage: ChunkUsage | undefined;
  #output = 0;

  constructor(
    private readonly inputTokens: number,
    private readonly prices: ChatHandlerOptions['prices'],
  ) {}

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
    const inputTokens = count(usage?.prompt_tokens) || this.inputTokens;
    const cachedTokens = count(usage?.prompt_tokens_details?.cached_tokens);
    // Gemini counts thinking in the total alone.
    const counted = Math.max(count(usage?.completion_tokens), count(usage?.total_tokens) - inputTokens);
    const estimated = !usage || !whole;
    const outputTokens = estimated ? Math.max(counted, Math.ceil(this.#output)) : counted;
    const { prices } = this;
    const cost = prices
      ? ((inputTokens - cachedTokens) * prices.input +
          cachedTokens * (prices.cachedInput ?? prices.input) +
          outputTokens * prices.output) /
        1e6
      : usage?.cost;
    return { inputTokens, cachedTokens, outputTokens, estimated, cost };
  }
}
