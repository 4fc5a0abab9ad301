import { backendProvider, type BackendOptions } from '../backend/provider.js';

/** A provider for a route that answers with the AI SDK's UI message stream. */
export const aiSdk = (options: BackendOptions) =>
  backendProvider(options, async (request) =>
    (await import('./exchange.js')).createExchange(options, request),
  );
