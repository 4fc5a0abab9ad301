/** A timer that is set for longer fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export const toDelay = (seconds: number) => Math.min(seconds * 1000, MAX_TIMER_MS);

/** The promise's value, or `undefined` if it takes longer than `ms`. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    void promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** `within` for a run of waits, one after another. They share a timer, since one for each chunk of a reply is costly. */
export class WaitLimit {
  #timer: ReturnType<typeof setTimeout> | undefined;
  #giveUp: ((nothing: undefined) => void) | undefined;
  /** When the current wait began, if that was after the timer was set. */
  #laterStart: number | undefined;

  constructor(private readonly ms: number) {}

  wait<T>(promise: Promise<T>): Promise<T | undefined> {
    if (this.#timer) this.#laterStart = performance.now();
    else this.#setTimer(this.ms);
    return new Promise((resolve, reject) => {
      this.#giveUp = resolve;
      promise.then(resolve, reject);
    });
  }

  /** Gives up the current wait, if there is one, and leaves no timer running. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#giveUp?.(undefined);
  }

  #setTimer(ms: number) {
    this.#laterStart = undefined;
    this.#timer = setTimeout(() => {
      if (this.#laterStart === undefined) this.stop();
      else this.#setTimer(Math.max(0, this.#laterStart + this.ms - performance.now()));
    }, ms);
  }
}
