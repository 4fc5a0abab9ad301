import type { Provider } from '../../agent/provider.js';
import type { HeadersSource } from '../transport/endpoint.js';
import { streamWithRetries, type TransportOptions } from '../transport/stream.js';
import { createExchange, loadResponse, type Quirks } from './exchange.js';

export type { HeadersSource };

export interface ChatCompletionsOptions extends TransportOptions {
  /** A base URL, relative or absolute. Requests go to `{endpoint}/chat/completions`. */
  endpoint: string;
  model?: string;
}

/** A provider for any endpoint that streams OpenAI Chat Completions. */
export function chatCompletions(options: ChatCompletionsOptions): Provider {
  const quirks: Quirks = new Set();
  // A request that finds it missing tries again.
  loadResponse().catch(() => {});
  return {
    stream: (request) =>
      streamWithRetries(options, request.signal, () => createExchange(options, request, quirks)),
  };
}
