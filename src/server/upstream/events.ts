import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ERROR_BODY_LIMIT } from '../../shared/provider-failure.js';
import { UpstreamError } from './error.js';
import { within } from '../within.js';

export const DONE = Symbol('[DONE]');
export type UpstreamEvent = Record<string, unknown> | typeof DONE;

const LAST_BYTES_MS = 1000;
const MAX_EVENT_CHARACTERS = 16_000_000;

/**
 * The JSON events of a provider's reply. The `openai` client's own reader hides `[DONE]`, without which a reply
 * that was cut off cannot be told from a whole one, and it yields nothing for a reply that is plain JSON.
 */
export async function* upstreamEvents(response: Response): AsyncGenerator<UpstreamEvent> {
  const decoder = new TextDecoder();
  const queue: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => queue.push(event) });
  let streamed = false;
  /** The text since the last event. */
  let pending = '';

  function* feed(text: string) {
    parser.feed(text);
    streamed ||= queue.length > 0;
    pending = queue.length > 0 ? '' : pending + text;
    if (pending.length > MAX_EVENT_CHARACTERS) throw new UpstreamError('The provider sent an endless event.');
    for (const { event, data } of queue.splice(0)) {
      const isJson = /^\s*[{[]/.test(data);
      if (event === 'error') throw new UpstreamError(isJson ? parseEvent(data) : data);
      if (data.trim() === '[DONE]') yield DONE;
      // Anything but JSON is a keep-alive.
      else if (isJson) yield parseEvent(data);
    }
  }

  const reader = (response.body ?? new Blob().stream()).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      yield* feed(decoder.decode(read.value, { stream: true }));
    }
  } finally {
    // Cancelling just before the body's end would close the connection, and cost the next request a handshake.
    within(LAST_BYTES_MS, reader.read())
      .then(() => reader.cancel())
      .catch(() => {});
  }
  yield* feed('\n\n');
  if (streamed) return;
  if (/^\s*</.test(pending))
    throw new UpstreamError({ status: 404, message: 'The base URL serves a web page.' });
  yield parseEvent(pending);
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
