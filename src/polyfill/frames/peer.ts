import { encode, type Message, type Question } from './messages.js';

/** Time is counted in ticks, so that a long task in this document is not held against the other one. */
const TICK_MS = 250;
const ANSWER_TICKS = 8;
/** A call is given up when its frame shows no sign of life for this long. A `confirm()` there looks the same. */
const HUNG_TICKS = 120;

/** One document in another frame that runs the polyfill. A navigation there makes a new peer. */
export class Peer {
  /** It missed a deadline. Nothing waits for it until it speaks again. */
  quiet = false;
  gone = false;
  /** It may have tools for this document, so its coming and going is a `toolchange`. */
  offersTools = false;
  /** It has been told that this document has tools for it. */
  isNotified = false;
  /** The calls that it is running in this document, by id. */
  readonly #calls = new Map<string, AbortController>();
  readonly #waiting = new Map<string, (value?: unknown) => void>();
  #heard = 0;

  constructor(
    readonly window: Window,
    readonly origin: string,
    readonly id: string,
    private readonly ownId: string,
    private readonly onClosed: (peer: Peer) => void,
  ) {}

  send(message: Message) {
    if (!this.gone) this.window.postMessage(encode(message, this.ownId), this.origin);
  }

  /** Resolves to the reply, or to nothing if the peer goes away or stops answering, or `signal` aborts. */
  ask(question: Question, signal?: AbortSignal): Promise<unknown> {
    const isCall = question.type === 'call';
    if (this.gone || (this.quiet && !isCall)) return Promise.resolve();

    return new Promise((resolve) => {
      const id = crypto.randomUUID();
      let ticks = 0;
      let heard = this.#heard;
      const finish = (value?: unknown) => {
        clearInterval(timer);
        signal?.removeEventListener('abort', cancel);
        this.#waiting.delete(id);
        resolve(value);
      };
      const cancel = () => {
        if (isCall) this.send({ type: 'cancel', id });
        finish();
      };
      const timer = setInterval(() => {
        if (this.window.closed) return this.onClosed(this);
        // A call may take any time, as long as its frame lives.
        if (isCall && heard !== this.#heard) [heard, ticks] = [this.#heard, 0];
        ticks++;
        if (isCall && ticks === ANSWER_TICKS) this.send({ type: 'ping', id: '' });
        if (ticks < (isCall ? HUNG_TICKS : ANSWER_TICKS)) return;
        this.quiet = true;
        // The back/forward cache can lose a message, and the peer would then never speak unasked.
        this.send({ type: 'ping', id: '' });
        cancel();
      }, TICK_MS);
      signal?.addEventListener('abort', cancel);
      this.#waiting.set(id, finish);
      this.send({ ...question, id });
    });
  }

  /** Aborts `call` if the peer cancels it or goes away. A removed frame does not always get to say goodbye. */
  trackCall(id: string, call: AbortController) {
    const timer = setInterval(() => this.window.closed && this.onClosed(this), TICK_MS);
    this.#calls.set(id, call);
    const release = () => {
      clearInterval(timer);
      this.#calls.delete(id);
    };
    call.signal.addEventListener('abort', release);
    return release;
  }

  receive(message: Message) {
    this.#heard++;
    this.quiet = false;
    if (message.type === 'reply') this.#waiting.get(message.id)?.(message.value);
    if (message.type === 'cancel') this.#calls.get(message.id)?.abort();
  }

  close() {
    this.gone = true;
    this.#waiting.forEach((finish) => finish());
    this.#calls.forEach((call) => call.abort());
  }
}
