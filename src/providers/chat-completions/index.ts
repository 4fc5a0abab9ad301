import { newId } from '../../agent/conversation.js';
import { ProviderError, type ModelEvent, type Provider, type Retry } from '../../agent/provider.js';
import { abortable } from '../../shared/values.js';
import { connection } from '../transport/connection.js';
import { completionsUrl, readHeaders, type HeadersSource } from '../transport/endpoint.js';
import { hasImages, stampOf, wireMessages, withoutImages, type Stamp } from './history.js';
import { replyReader } from './reply-reader.js';
import { cutOff, isOffline, planRetry, TransientError, waitFor } from '../transport/retry.js';

export type { HeadersSource };

export interface ChatCompletionsOptions {
  /** A base URL, relative or absolute. Requests go to `{endpoint}/chat/completions`. */
  endpoint: string;
  model?: string;
  /** Read for each request and each retry. */
  headers?: HeadersSource;
  fetch?: (request: Request) => Promise<Response>;
  /** Automatic retries of one request. The default is 3. */
  maxRetries?: number;
  /** The longest silence from the endpoint, in milliseconds. The default is two minutes. */
  idleTimeout?: number;
}

/** A provider for any endpoint that streams OpenAI Chat Completions. */
export function chatCompletions(options: ChatCompletionsOptions): Provider {
  let stream_options: object | undefined = { include_usage: true };

  return {
    // One generator from the socket to the agent: each further layer would cost promises for every chunk.
    async *stream({ messages, tools, signal }): AsyncGenerator<ModelEvent> {
      const { fetch: send = fetch, maxRetries = 3, idleTimeout = 120_000 } = options;
      const model = options.model?.trim() || undefined;
      const url = completionsUrl(options.endpoint);
      // The query may hold a secret, so it stays out of messages and storage.
      const place = url.origin + url.pathname;
      const target = `${place} ${model ?? ''}`;
      const latest = stampOf(messages.findLast(stampOf));
      const usesTools = tools.length || messages.some(({ role }) => role === 'tool');
      const loadFunctions = async () => (await import('./functions.js')).functionsFor(tools);
      let series = latest?.target === target ? latest.series : undefined;

      for (let retries = 0; ;) {
        const link = connection(signal, idleTimeout);
        let started = false;
        let retry: Retry;
        try {
          let [headers, functions] = await abortable(
            Promise.all([readHeaders(options.headers), usesTools ? loadFunctions() : undefined]),
            link.signal,
          );
          const rest = JSON.stringify({
            model,
            messages: wireMessages(messages, series, functions),
            stream: true,
            stream_options,
          });
          const body = functions ? functions.addTools(rest) : rest;
          const request = new Request(url, { method: 'POST', headers, body, signal: link.signal });
          const response = await abortable(send(request), link.signal);
          const read = link.open(response);
          const decoder = new TextDecoder();
          const reply = replyReader(response.ok);
          let isText = false;
          while (!reply.ended) {
            const { done, value } = await read(isText);
            // An abort cancels the reader, which looks like a clean end.
            if (done) link.signal.throwIfAborted();
            const events = reply.read(decoder.decode(value, { stream: true }), done);
            isText = events.length > 0 && !reply.fragments.length && !reply.finished;
            if (reply.fragments.length)
              events.push(...(functions ??= await loadFunctions()).read(reply.fragments.splice(0)));
            for (const event of events) {
              started ||= event.type !== 'usage';
              yield event;
            }
          }

          const { ending, fields } = reply;
          const complete = ending.whole && !ending.reason;
          const calls = (complete && functions?.finish(reply.finished)) || [];
          if (!complete || !(reply.hasText || calls.length)) {
            const { failureOf, suspects } = await import('./failure.js');
            const failure = failureOf(ending, response, place);
            if (started) throw failure;
            // A request that was refused goes again without something optional, and without its images last.
            const { usage, replay, images } = suspects(failure);
            if (usage && stream_options) stream_options = undefined;
            else if (replay && series) series = undefined;
            else if (images && messages.some(hasImages)) messages = messages.map(withoutImages);
            else throw failure;
            continue;
          }
          for (const call of calls) yield { type: 'call', call };
          if (latest || calls.length || Object.keys(fields).length) {
            series = (latest?.model === reply.model && series) || newId();
            yield { type: 'opaque', opaque: { target, model: reply.model, series, fields } satisfies Stamp };
          }
          return;
        } catch (thrown) {
          signal.throwIfAborted();
          const error: unknown = link.signal.reason ?? thrown;
          const known = error instanceof ProviderError;
          if (isOffline() && (!known || error.kind === 'timeout'))
            retry = { kind: 'offline', attempt: retries + 1 };
          // The visitor is reading the reply by now, so it is for them to ask again.
          else if (started) throw known ? error : cutOff();
          else {
            const failure = known
              ? error
              : new TransientError(
                  'network',
                  `Could not reach ${place}, or it refuses this origin (${String(error)}).`,
                );
            retry = planRetry(failure, ++retries, maxRetries);
          }
        } finally {
          link.close();
        }
        yield { type: 'retry', retry };
        await waitFor(retry, signal);
      }
    },
  };
}
