import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ERROR_BODY_LIMIT } from '../../shared/provider-failure.js';
import { within } from '../within.js';
import type { Chunk } from './chunk.js';
import { UpstreamError } from './error.js';
import type { BodyReader } from './transport.js';

export const DONE = Symbol('[DONE]');
/** The body has ended. */
export const CLOSED = Symbol('closed');
export type UpstreamEvent = Record<string, unknown> | typeof DONE | typeof CLOSED;

/** Adds the Chat Completions chunks for one event of a reply to `chunks`. It returns true when the reply is whole. */
export type Translate = (event: UpstreamEvent, chunks: Chunk[]) => boolean;

const LAST_BYTES_MS = 1000;
const MAX_EVENT_CHARACTERS = 16_000_000;
const MORE_TO_COME = { stream: true };
/** JSON that cannot be passed on as it is: it spans lines, or has escapes that could hide a key from redaction. */
const IRREGULAR = /\n|\\[u/]/;

/**
 * Reads a provider's reply as chunks. The `openai` client's own reader hides `[DONE]`, without which a reply
 * that was cut off cannot be told from a whole one, and it yields nothing for a reply that is plain JSON.
 */
export class ChunkReader {
  readonly #decoder = new TextDecoder();
  readonly #messages: EventSourceMessage[] = [];
  readonly #parser = createParser({ onEvent: (message) => this.#messages.push(message) });
  readonly #chunks: Chunk[] = [];
  /** The text since the last event. */
  #pending = '';
  #hasStreamed = false;
  #isClosed = false;
  #isWhole = false;
  #lastEvent: unknown;
  #lastData = '';

  constructor(
    private readonly body: BodyReader,
    private readonly translate: Translate,
  ) {}

  /** Gives `null` after a whole reply, and throws at the end of any other. */
  async read(): Promise<Chunk | null> {
    while (this.#chunks.length === 0 && !this.#isWhole) {
      const message = this.#messages.shift();
      if (message) this.#takeMessage(message);
      else if (this.#isClosed) this.#takeEvent(CLOSED);
      else {
        this.#lastEvent = undefined;
        this.#lastData = '';
        const { done, value } = await this.body.read();
        if (done) this.#close();
        else this.#feed(this.#decoder.decode(value, MORE_TO_COME));
      }
    }
    return this.#chunks.shift() ?? null;
  }

  /** The chunk that was read last, as one line of JSON. The provider's own text serves if nothing was changed. */
  toJson(chunk: Chunk): string {
    const data = this.#lastData;
    return chunk === this.#lastEvent && data[0] === '{' && !IRREGULAR.test(data)
      ? data
      : JSON.stringify(chunk);
  }

  cancel(): void {
    this.body.cancel().catch(() => {});
  }

  #feed(text: string) {
    this.#parser.feed(text);
    const hasEvents = this.#messages.length > 0;
    this.#hasStreamed ||= hasEvents;
    this.#pending = hasEvents ? '' : this.#pending + text;
    if (this.#pending.length > MAX_EVENT_CHARACTERS)
      throw new UpstreamError('The provider sent an endless event.');
  }

  #close() {
    this.#isClosed = true;
    this.#feed('\n\n');
    if (this.#hasStreamed) return;
    if (/^\s*</.test(this.#pending))
      throw new UpstreamError({ status: 404, message: 'The base URL serves a web page.' });
    this.#takeJson(this.#pending);
  }

  #takeMessage({ event, data }: EventSourceMessage) {
    const isJson = /^\s*[{[]/.test(data);
    if (event === 'error') throw new UpstreamError(isJson ? parseEvent(data) : data);
    if (data.trim() === '[DONE]') this.#takeEvent(DONE);
    // Anything but JSON is a keep-alive.
    else if (isJson) this.#takeJson(data);
  }

  #takeJson(data: string) {
    const event = parseEvent(data);
    this.#lastEvent = event;
    this.#lastData = data;
    this.#takeEvent(event);
  }

  #takeEvent(event: UpstreamEvent) {
    this.#isWhole = this.translate(event, this.#chunks);
    if (this.#isWhole) release(this.body);
    else if (typeof event === 'symbol') throw new Error('The stream ended before the reply did.');
  }
}

/** Cancelling just before the body's end would close the connection, and cost the next request a handshake. */
function release(body: BodyReader) {
  within(LAST_BYTES_MS, body.read())
    .then(() => body.cancel())
    .catch(() => {});
}

function parseEvent(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (value && typeof value === 'object')
      return (Array.isArray(value) ? { ...value[0] } : value) as Record<string, unknown>;
  } catch {
    // Reported below, like JSON that is no object.
  }
  throw new Error(`The reply is not a model's stream: ${text.slice(0, ERROR_BODY_LIMIT)}`);
}
