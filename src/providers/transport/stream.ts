import { ProviderError, type ModelEvent, type Retry } from '../../agent/provider.js';
import { abortable } from '../../shared/values.js';
import { connection } from './connection.js';
import { placeOf, readHeaders, type HeadersSource } from './endpoint.js';
import { cutOff, isOffline, planRetry, RequestError, waitFor, type Hints } from './retry.js';

/** The most characters in one event, or in a reply that is not a stream. */
export const EVENT_LIMIT = 4_000_000;

export interface TransportOptions {
  /** Read for each request and each retry. */
  headers?: HeadersSource;
  fetch?: (request: Request) => Promise<Response>;
  /** Automatic retries of one request. The default is 3. */
  maxRetries?: number;
  /** The longest silence from the endpoint, in milliseconds. The default is two minutes. */
  idleTimeout?: number;
}

/** What a wire protocol supplies for one model request. */
export interface Exchange {
  url: URL;
  /** The request may change something. Once sent, it is sent again only after status 429. */
  isUnsafeToRepeat?: boolean;
  /** Called for the first try and for each retry, with the failure that caused it. */
  prepare(lastFailure?: RequestError): Promise<Attempt>;
  /** Returns true if it has changed the request to avoid this refusal. It is then sent again at once. */
  adapt?(refusal: Hints): boolean;
}

/** One HTTP request. */
export interface Attempt {
  body: string;
  /** Called as the request leaves, so that the reader's code can load while the model thinks. */
  createReader(): Promise<Reader>;
}

/** Reads one response. */
export interface Reader {
  /** The events in the next piece of the response. */
  read(text: string, isLast: boolean): ModelEvent[];
  /** `text` lets the transport read less often. After `ended`, it reads no more. */
  state(): 'text' | 'other' | 'ended';
  /** The closing events. Throws unless the reply is complete. */
  finish(): Promise<ModelEvent[]>;
}

/**
 * Posts a request and streams its reply, with timeouts, retries and waiting for the network.
 * This is the only generator between the socket and the agent: each further one would cost promises for every chunk.
 */
export async function* streamWithRetries(
  options: TransportOptions,
  signal: AbortSignal,
  createExchange: () => Exchange | Promise<Exchange>,
): AsyncGenerator<ModelEvent> {
  const { fetch: send = fetch, maxRetries = 3, idleTimeout = 120_000 } = options;
  const exchange = await createExchange();
  const place = placeOf(exchange.url);
  let lastFailure: RequestError | undefined;

  for (let retries = 0; ;) {
    const link = connection(signal, idleTimeout);
    let isShown = false;
    let mayHaveActed = false;
    let retry: Retry;
    try {
      const [headers, attempt] = await abortable(
        Promise.all([readHeaders(options.headers), exchange.prepare(lastFailure)]),
        link.signal,
      );
      const request = new Request(exchange.url, {
        method: 'POST',
        headers,
        body: attempt.body,
        signal: link.signal,
      });
      mayHaveActed = !!exchange.isUnsafeToRepeat;
      const [response, reader] = await abortable(
        Promise.all([send(request), attempt.createReader()]),
        link.signal,
      );
      if (response.status === 429) mayHaveActed = false;
      const read = link.open(response);
      if (!response.ok) {
        const { readErrorBody, reportedError } = await import('./failure.js');
        throw reportedError(await readErrorBody(() => read(false)), place, response);
      }

      const decoder = new TextDecoder();
      while (reader.state() !== 'ended') {
        const { done, value } = await read(reader.state() === 'text');
        // An abort cancels the reader, which looks like a clean end.
        if (done) link.signal.throwIfAborted();
        for (const event of reader.read(decoder.decode(value, { stream: true }), done)) {
          isShown ||= event.type !== 'usage';
          yield event;
        }
      }
      yield* await reader.finish();
      return;
    } catch (thrown) {
      signal.throwIfAborted();
      const error: unknown = link.signal.reason ?? thrown;
      const isKnown = error instanceof ProviderError;
      const hints = error instanceof RequestError ? error.hints : {};
      if (mayHaveActed) throw isKnown ? error : isShown ? cutOff() : unreachable(place, error);
      if (isOffline() && (!isKnown || error.kind === 'timeout'))
        retry = { kind: 'offline', attempt: retries + 1 };
      // The visitor is reading the reply by now, so it is for them to ask again. A malformed call is the
      // exception: it nearly always follows some reasoning, and the model can correct it.
      else if (isShown && !hints.malformedCall) throw isKnown ? error : cutOff();
      else if (exchange.adapt?.(hints)) continue;
      else {
        const failure = isKnown ? error : unreachable(place, error);
        if (!(failure instanceof RequestError && failure.hints.transient) || ++retries > maxRetries)
          throw failure;
        retry = planRetry((lastFailure = failure), retries);
      }
    } finally {
      link.close();
    }
    yield { type: 'retry', retry };
    await waitFor(retry, signal);
  }
}

const unreachable = (place: string, error: unknown) =>
  new RequestError('network', `Could not reach ${place}, or it refuses this origin (${String(error)}).`, {
    transient: true,
  });
