import type { ModelRequest, Provider } from '../../agent/provider.js';
import { streamWithRetries, type Exchange, type TransportOptions } from '../transport/stream.js';

export interface BackendOptions extends TransportOptions {
  /** The route's whole URL, relative or absolute. */
  endpoint: string;
  model?: string;
}

/** A provider for a backend that runs tools of its own. Its protocol's code loads with the first request. */
export const backendProvider = (
  options: BackendOptions,
  createExchange: (request: ModelRequest) => Promise<Exchange>,
): Provider => ({
  actsByItself: true,
  stream: (request) => streamWithRetries(options, request.signal, () => createExchange(request)),
});
