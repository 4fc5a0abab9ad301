import { ProviderError } from '../../agent/provider.js';
import { sleep } from '../../shared/values.js';

/**
 * Each network read costs the page a task, however little it brings. So while text streams fast, the reader pauses
 * for less than the time between two paints. It never pauses after a read that returned at once, so a backlog is
 * read without delay.
 */
const PAUSE = 40;
const isFast = (waited: number) => waited > 0.5 && waited < PAUSE / 3;

/** The lifetime of one request: its signal aborts with the caller's, after too long a silence, or on `close()`. */
export function connection(outer: AbortSignal, idleTimeout: number) {
  const controller = new AbortController();
  const { signal } = controller;
  let heardAt = Date.now();
  let timer: ReturnType<typeof setTimeout>;

  // One timer that looks at the clock is far cheaper than a new timer for each chunk.
  function watch() {
    const left = heardAt + idleTimeout - Date.now();
    if (left > 0) timer = setTimeout(watch, Math.min(left, 2 ** 30));
    else
      controller.abort(new ProviderError('timeout', `The model sent nothing for ${idleTimeout / 1000} s.`));
  }
  function close() {
    clearTimeout(timer);
    controller.abort();
  }
  outer.throwIfAborted();
  outer.addEventListener('abort', close, { signal });
  watch();
  return {
    signal,
    close,
    /** A function that reads the body. It ends with the connection, even if a custom `fetch` ignores its signal. */
    open(response: Response) {
      const reader = (response.body ?? new Blob().stream()).getReader();
      signal.onabort = () => reader.cancel().catch(() => {});
      signal.throwIfAborted();
      let waited = 0;
      return async (mayPause: boolean) => {
        // A hidden tab's timers hardly run.
        if (mayPause && isFast(waited) && globalThis.document?.hidden === false) await sleep(PAUSE);
        heardAt = Date.now();
        const askedAt = performance.now();
        const result = await reader.read();
        waited = performance.now() - askedAt;
        return result;
      };
    },
  };
}
