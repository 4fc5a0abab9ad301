import { ProviderError, type Retry } from '../../agent/provider.js';

/** A failure that may pass by itself. */
export class TransientError extends ProviderError {
  /** How long the server asked us to wait, in milliseconds. */
  wait?: number;
}

export const cutOff = (message = 'The reply ended before it was complete.') =>
  new ProviderError('cut-off', message);

export const isOffline = () => globalThis.navigator?.onLine === false;

/** The wait before retry number `attempt`. Throws the failure if it is not worth one. */
export function planRetry(failure: unknown, attempt: number, maxRetries: number): Retry {
  if (!(failure instanceof TransientError) || attempt > maxRetries) throw failure;
  const { kind, wait = 0 } = failure;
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
