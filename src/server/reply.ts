import type { ChatRequest } from './chat-request.js';
import type { Reservation } from './limits/budget.js';
import { LimitError } from './limits/limit-error.js';
import { Meter, type Spending } from './meter.js';
import type { UsageReport } from './options.js';
import { describeError, RelayError } from './relay-error.js';
import type { Settings } from './settings.js';
import { publicError, UpstreamError } from './upstream/error.js';
import type { Upstream } from './upstream/index.js';
import { toDelay, within } from './within.js';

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
const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  // These two keep compression middleware and nginx from holding chunks back.
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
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
  /** Its signal aborts when the client hangs up. In Node that holds only while the request itself is kept. */
  request: Request;
  reservation: Pick<Reservation, 'cover'>;
  /** Called exactly once, however the reply ends. */
  settle: (ending: Ending) => Promise<void>;
}

/**
 * Streams the provider's reply. A failure before the first chunk keeps its HTTP status, unless the wait was long
 * enough to need a keep-alive. Any later one is an error event, with no `[DONE]` after it.
 */
export async function reply(
  { chat, request, reservation, settle }: Exchange,
  upstream: Upstream,
  settings: Settings,
): Promise<Response> {
  const { limits, redact, log } = settings;
  const meter = new Meter(chat.inputTokens, settings.prices);
  const stop = new AbortController();
  const chunks = upstream(chat, stop.signal);
  let ended: Promise<void> | undefined;
  let failure: RelayError | undefined;
  let providerFailed = false;

  function end(outcome: UsageReport['outcome'], spending = meter.total(outcome === 'completed')) {
    clearTimeout(deadline);
    request.signal.removeEventListener('abort', hangUp);
    // After a whole reply the connection is left to be used again.
    if (outcome !== 'completed') stop.abort();
    return (ended ??= settle({ spending, outcome, failure, providerFailed }));
  }

  function fail(error: unknown, isOverdue = false) {
    if (ended) return ended;
    log(`the request to ${settings.baseURL.host} failed: ${statusOf(error)}${describeError(error)}`);
    failure = publicError(error, redact);
    // A client can bring about a 400, and an overdue reply by not reading it.
    const isClientsFault = isOverdue || failure.status === 400 || error instanceof LimitError;
    providerFailed = !meter.started || !isClientsFault;
    // A request that the provider turned down, or never got, is not billed.
    const free =
      !meter.started && (error instanceof UpstreamError || failure.code === 'upstream_unreachable');
    return end('failed', free ? NOTHING_SPENT : undefined);
  }

  const hangUp = () => void end('aborted');
  const deadline = setTimeout(
    () => void fail(timedOut(`The reply took over ${limits.maxReplySeconds} seconds.`), true),
    toDelay(limits.maxReplySeconds),
  );
  request.signal.addEventListener('abort', hangUp);
  if (request.signal.aborted) void end('aborted', NOTHING_SPENT);

  async function nextEvent(): Promise<{ data: string; last: boolean }> {
    try {
      const step = await within(toDelay(limits.maxSilenceSeconds), chunks.next());
      if (!step) throw timedOut(`The model sent nothing for ${limits.maxSilenceSeconds} seconds.`);
      const { done, value } = step;
      if (!done && !ended) {
        meter.add(value);
        await reservation.cover(meter.outputTokens);
        return { data: redact(JSON.stringify(value)), last: false };
      }
      if (!ended) {
        await end('completed');
        return { data: '[DONE]', last: true };
      }
    } catch (error) {
      await fail(error);
    }
    failure ??= new RelayError(499, 'request_aborted', 'The request was aborted.');
    return { data: JSON.stringify(failure), last: true };
  }

  let next: ReturnType<typeof nextEvent> | undefined = nextEvent();
  const first = await within(KEEP_ALIVE_MS, next);
  if (first && failure) return failure.toResponse();

  const encoder = new TextEncoder();
  let cancelled = false;
  const body = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        if (!first) controller.enqueue(encoder.encode(KEEP_ALIVE));
      },
      async pull(controller) {
        const event = await within(KEEP_ALIVE_MS, (next ??= nextEvent()));
        if (cancelled) return;
        if (event) next = undefined;
        controller.enqueue(encoder.encode(event ? `data: ${event.data}\n\n` : KEEP_ALIVE));
        if (event?.last) controller.close();
      },
      cancel() {
        cancelled = true;
        return end('aborted');
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, { headers: STREAM_HEADERS });
}

const timedOut = (message: string) => new RelayError(504, 'upstream_timeout', message);

const statusOf = (error: unknown) =>
  error instanceof UpstreamError && error.httpStatus ? `${error.httpStatus} ` : '';
