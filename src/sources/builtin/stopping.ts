/** Lets Stop reach work in the visitor's page. A signal cannot cross into a `frame-src` host, so it goes as a call. */
import type { BuiltinContext } from './builtin.js';

let work = new AbortController();

/** For an `inPage` function, which takes it as it starts. */
export const stopSignal = (): AbortSignal => work.signal;

/** An `inPage` function that aborts those that are running. */
export function stop(): void {
  work.abort();
  work = new AbortController();
}

/** Starts an `inPage` call, and stops it if `signal` aborts before its end. */
export async function stoppable<Value>(
  context: BuiltinContext<{ stop: typeof stop }>,
  signal: AbortSignal,
  start: () => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  // A page that has gone has nothing left to stop.
  const onAbort = () => void context.inPage('stop').catch(() => {});
  signal.addEventListener('abort', onAbort);
  return start().finally(() => signal.removeEventListener('abort', onAbort));
}
