import type { FailureKind } from '../../agent/conversation.js';
import { ProviderError, type Retry } from '../../agent/provider.js';
import type { Complaint } from '../../shared/provider-failure.js';

/** What the transport and a protocol can do about a failure. */
export interface Hints {
  /** It may pass by itself, so a retry is worth it. */
  transient?: boolean;
  /** How long the server asked us to wait, in milliseconds. */
  wait?: number;
  /** The provider could not parse a tool call that the model wrote. */
  malformedCall?: boolean;
  /** The parts of the request that may have caused it. */
  complaints?: Complaint[];
}

export class RequestError extends ProviderError {
  constructor(
    kind: FailureKind,
    message: string,
    readonly hints: Hints,
  ) {
    super(kind, message);
  }
}

export const cutOff = (message = 'The reply ended before it was complete.') =>
  new ProviderError('cut-off', message);

export const isOffline = () => globalThis.navigator?.onLine === false;

/** The wait before retry number `attempt`. */
export function planRetry({ kind, hints: { wait = 0 } }: RequestError, attempt: number): Retry {
  // The jitter keeps visitors who failed together from coming back together.
  const backoff = Math.min(250 * 2 ** attempt, 8000) * (1 - Math.random() / 4);
  return { kind, attempt, at: Date.now() + Math.ceil(wait > backoff ? wait : backoff) };
}

/** Waits until the retry is due or the network is back. An abort ends the wait early. */
export const waitFor = ({ at }: Retry, signal: AbortSignal) =>
  new Promise((resolve) => {
    if (signal.aborted || !(at || isOffline())) return resolve(0);
    const timer = at && setTimeout(resolve, at - Date.now());
    if (!at) addEventListener('online', resolve, { once: true, signal });
    signal.addEventListener('abort', () => resolve(clearTimeout(timer)));
  });
