import { createParser } from 'eventsource-parser';
import { isObject, parseJson, type JsonObject } from '../../shared/values.js';
import { endpointUrl, placeOf } from '../transport/endpoint.js';
import { EVENT_LIMIT, type Exchange, type Reader } from '../transport/stream.js';
import type { BackendReply } from './reply.js';

/** What a protocol does with the events of one response. */
export interface EventReader {
  reply: BackendReply;
  onEvent(event: JsonObject): void;
  /** The `[DONE]` line, where the protocol gives it a meaning. */
  onDone?(): void;
}

/** Posts `body` once, and reads a stream of JSON events. */
export function backendExchange(endpoint: string, body: object, createReader: () => EventReader): Exchange {
  const url = endpointUrl(endpoint);
  const prepare = async () => ({
    body: JSON.stringify(body),
    createReader: async () => readEvents(createReader(), placeOf(url)),
  });
  return { url, isUnsafeToRepeat: true, prepare };
}

function readEvents(reader: EventReader, place: string): Reader {
  const { reply } = reader;
  const { ending } = reply;
  let isText = false;
  const parser = createParser({
    maxBufferSize: EVENT_LIMIT,
    onError: ({ type }) => (reply.isEnded ||= type === 'max-buffer-size-exceeded'),
    onEvent({ data }) {
      ending.body = undefined;
      if (reply.isEnded) return;
      const event = parseJson(data);
      if (isObject(event)) reader.onEvent(event);
      else if (data === '[DONE]') reader.onDone?.();
      // Anything else is a keep-alive, unless it is a broken event.
      else if (data.startsWith('{')) reply.isEnded = true;
    },
  });

  return {
    state: () => (reply.isEnded ? 'ended' : isText ? 'text' : 'other'),
    read(text, isLast) {
      if (ending.body !== undefined && ending.body.length < EVENT_LIMIT) ending.body += text;
      // The last event may lack its blank line.
      parser.feed(isLast ? '\n\n' : text);
      reply.isEnded ||= isLast;
      const events = reply.takeEvents();
      isText = events.length > 0 && events.every(({ type }) => type === 'text' || type === 'reasoning');
      return events;
    },
    async finish() {
      if (!ending.whole || ending.error !== undefined || ending.finish)
        throw (await import('../transport/failure.js')).failedReply(ending, place);
      return reply.close();
    },
  };
}
