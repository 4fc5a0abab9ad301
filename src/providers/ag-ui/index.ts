import { backendProvider, type BackendOptions } from '../backend/provider.js';

/** A provider for an agent that speaks AG-UI over server-sent events. */
export function agUi(options: BackendOptions) {
  const answered = new Set<string>();
  return backendProvider(options, async (request) =>
    (await import('./exchange.js')).createExchange(options, request, answered),
  );
}
