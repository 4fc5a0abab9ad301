import type { ModelRequest } from '../../agent/provider.js';
import { backendExchange } from '../backend/exchange.js';
import { systemText, wireTools } from '../backend/history.js';
import type { BackendOptions } from '../backend/provider.js';
import { chunkReader } from './chunks.js';
import { uiMessages } from './messages.js';

/** The body that `useChat` sends, plus `system` and the page's `tools` by name. */
export function createExchange({ endpoint, model }: BackendOptions, request: ModelRequest) {
  const messages = uiMessages(request);
  const last = messages.at(-1);
  const body = {
    id: request.thread!.id,
    messages,
    trigger: 'submit-message',
    messageId: last?.role === 'assistant' ? last.id : undefined,
    model,
    system: systemText(request),
    tools: Object.fromEntries(wireTools(request).map(({ name, ...tool }) => [name, tool])),
  };
  return backendExchange(endpoint, body, () => chunkReader(request));
}
