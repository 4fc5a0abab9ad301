import type { ChatRequest } from './chat-request.js';
import type { Reservation } from './limits/budget.js';
import { LimitError } from './limits/limit-error.js';
import { Meter, type Spending } from './meter.js';
import type { UsageReport } from './options.js';
import { describeError, RelayError } from './relay-error.js';
import type { Settings } from './settings.js';
import { streamResponse, type TextSource } from './stream-response.js';
import type { Chunk } from './upstream/chunk.js';
import type { ChunkReader } from './upstream/chunk-reader.js';
import { publicError, UpstreamError } from './upstream/error.js';
import type { Upstream } from './upstream/index.js';
import { toDelay, WaitLimit } from './within.js';

/** The longest silence towards the client, well under the idle timeouts of the widget and of common proxies. */
const KEEP_ALIVE_MS = 10_000;
const KEEP_ALIVE = ': keep-alive\n\n';
const NOTHING_SPENT: Spending = {
  inputTokens: 0,
  cachedTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  estimated: false,
  cost: 0,
};

interface Ending {
  spending: Spending;
  outcome: UsageReport['outcome'];
  failure: RelayError | undefined;
  /** The failure was not the client's doing. */
  providerFailed: boolean;
}

export interface Exchange {
  chat: ChatRequest;
  /** Its signal aborts when the client hangs up. */
  request: Request;
  reservation: Pick<Reservation, 'cover'>;
  span: { record(chunk: Chunk): void } | undefined;
  /** Called exactly once, however the reply ends. */
  settle: (ending: Ending) => Promise<void>;
}

/**
 * Streams the provider's reply. A failure before the first chunk keeps its HTTP status, unless the wait was long
 * enough to need a keep-alive. Any later one is an error event, with no `[DONE]` after it.
 */
export function reply({ chat, ...exchange }: Exchange, upstream: Upstream, settings: Settings) {
  return new Reply(exchange, chat.inputTokens, settings).begin((signal) => upstream(chat, signal));
}

type Send = (signal: AbortSignal) => Promise<ChunkReader>;

/** A class, since a process holds thousands of these, and each would have its own copy of every closure. */
class Reply implements TextSource {
  readonly #settings: Settings;
  readonly #reservation: Exchange['reservation'];
  readonly #settle: Exchange['settle'];
  readonly #span: Exchange['span'];
  readonly #meter: Meter;
  readonly #deadline: ReturnType<typeof setTimeout>;
  readonly #silence: WaitLimit;
  readonly #keepAlive = new WaitLimit(KEEP_ALIVE_MS);
  /** In Node, a request's signal works only while the request itself is kept. */
  #request: Request | undefined;
  /** Stops the request to the provider, until there are `#chunks` to cancel. */
  #sending: AbortController | undefined;
  #chunks: ChunkReader | undefined;
  /** What `begin` read before there was a response to put it in. */
  #first: string | undefined;
  /** The event that is being made, which may outlast several keep-alives. */
  #next: Promise<string> | undefined;
  #isLastEventMade = false;
  #ended: Promise<void> | undefined;
  #failure: RelayError | undefined;
  #providerFailed = false;

  constructor(exchange: Omit<Exchange, 'chat'>, inputTokens: number, settings: Settings) {
    const { maxReplySeconds, maxSilenceSeconds } = settings.limits;
    this.#settings = settings;
    this.#request = exchange.request;
    this.#reservation = exchange.reservation;
    this.#settle = exchange.settle;
    this.#span = exchange.span;
    this.#meter = new Meter(inputTokens, settings.prices);
    this.#silence = new WaitLimit(toDelay(maxSilenceSeconds));
    this.#deadline = setTimeout(
      () => void this.#fail(timedOut(`The reply took over ${maxReplySeconds} seconds.`), true),
      toDelay(maxReplySeconds),
    );
  }

  async begin(send: Send): Promise<Response> {
    const { signal } = this.#request!;
    signal.addEventListener('abort', this.#hangUp);
    if (signal.aborted) void this.#end('aborted', NOTHING_SPENT);
    else this.#next = this.#nextEvent(this.#firstChunk(send));
    this.#first = await this.read();
    return this.#failure && this.#first !== KEEP_ALIVE ? this.#failure.toResponse() : streamResponse(this);
  }

  async read(): Promise<string | undefined> {
    const first = this.#first;
    this.#first = undefined;
    if (first || (this.#isLastEventMade && !this.#next)) return first;
    const text = await this.#keepAlive.wait((this.#next ??= this.#nextEvent()));
    if (!text) return KEEP_ALIVE;
    this.#next = undefined;
    if (this.#isLastEventMade) this.#keepAlive.stop();
    return text;
  }

  cancel(): Promise<void> {
    this.#keepAlive.stop();
    return this.#end('aborted');
  }

  forgetRequest(): void {
    this.#request?.signal.removeEventListener('abort', this.#hangUp);
    this.#request = undefined;
  }

  readonly #hangUp = () => void this.#end('aborted');

  async #firstChunk(send: Send) {
    this.#sending = new AbortController();
    this.#chunks = await send(this.#sending.signal);
    this.#sending = undefined;
    if (this.#ended) this.#chunks.cancel();
    return this.#chunks.read();
  }

  async #nextEvent(firstChunk?: Promise<Chunk | null>): Promise<string> {
    const { limits, redact } = this.#settings;
    try {
      const chunk = this.#ended ? undefined : await this.#silence.wait(firstChunk ?? this.#chunks!.read());
      if (!this.#ended) {
        if (chunk === undefined)
          throw timedOut(`The model sent nothing for ${limits.maxSilenceSeconds} seconds.`);
        if (chunk === null) {
          await this.#end('completed');
          return this.#lastEvent('[DONE]');
        }
        this.#meter.add(chunk);
        this.#span?.record(chunk);
        const covering = this.#reservation.cover(this.#meter.outputTokens);
        if (covering) await covering;
        return event(redact(this.#chunks!.toJson(chunk)));
      }
    } catch (error) {
      await this.#fail(error);
    }
    this.#failure ??= new RelayError(499, 'request_aborted', 'The request was aborted.');
    return this.#lastEvent(JSON.stringify(this.#failure));
  }

  #lastEvent(data: string) {
    this.#isLastEventMade = true;
    return event(data);
  }

  #end(outcome: UsageReport['outcome'], spending = this.#meter.total(outcome === 'completed')) {
    if (this.#ended) return this.#ended;
    clearTimeout(this.#deadline);
    this.#silence.stop();
    this.forgetRequest();
    // After a whole reply the connection is left to be used again.
    if (outcome !== 'completed') {
      this.#sending?.abort();
      this.#chunks?.cancel();
    }
    this.#ended = this.#settle({
      spending,
      outcome,
      failure: this.#failure,
      providerFailed: this.#providerFailed,
    });
    return this.#ended;
  }

  #fail(error: unknown, isOverdue = false) {
    if (this.#ended) return this.#ended;
    const { baseURL, log, redact } = this.#settings;
    const { started } = this.#meter;
    log(`the request to ${baseURL.host} failed: ${statusOf(error)}${describeError(error)}`);
    const failure = (this.#failure = publicError(error, redact));
    // A client can bring about a 400, and an overdue reply by not reading it.
    const isClientsFault = isOverdue || failure.status === 400 || error instanceof LimitError;
    this.#providerFailed = !started || !isClientsFault;
    // A request that the provider turned down, or never got, is not billed.
    const free = !started && (error instanceof UpstreamError || failure.code === 'upstream_unreachable');
    return this.#end('failed', free ? NOTHING_SPENT : undefined);
  }
}

const event = (data: string) => `data: ${data}\n\n`;

const timedOut = (message: string) => new RelayError(504, 'upstream_timeout', message);

const statusOf = (error: unknown) =>
  error instanceof UpstreamError && error.httpStatus ? `${error.httpStatus} ` : '';
