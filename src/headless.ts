/** `webmcp-chat/agent`: the loop, the page's tools and the providers, with no UI. */
import { Agent } from './agent/agent.js';
import type { Store } from './agent/store.js';
import type { ToolSource } from './agent/tool.js';
import { settingsFrom, type Options } from './options.js';
import { factsOf } from './page-facts.js';
import { PageTools } from './sources/page/page-tools.js';

export interface CreateAgentOptions extends Options {
  /** Origins whose exposed tools are used. */
  fromOrigins?: string | readonly string[];
  /** Where tools come from. The default is `document.modelContext`. */
  source?: ToolSource;
  store?: Store;
}

/**
 * The same loop as the element's. Nobody is there to approve a call, so answer each `approval` event with
 * `approve` or `deny`. The options are read afresh at each step.
 */
export function createAgent(options: CreateAgentOptions): Agent {
  const page = globalThis.document as Document | undefined;
  if (!page && !options.source)
    throw new Error('createAgent needs a document, or a tool source as "source".');
  return new Agent({
    source: options.source ?? new PageTools({ fromOrigins: () => options.fromOrigins }),
    settings: settingsFrom(
      () => options,
      () => factsOf(page, page?.documentElement.lang, options.context),
    ),
    store: options.store,
  });
}

export { Agent, PageTools };
export { ProviderError } from './agent/provider.js';
export { chatCompletions } from './providers/chat-completions/index.js';
export type { Execution, Issue, ToolSource } from './agent/tool.js';
export type { Handover } from './agent/recovery.js';
export type { Store };
export type * from './public-types.js';
