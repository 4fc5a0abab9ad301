/** `webmcp-chat/agent`: the loop, the page's tools and the providers, with no UI. */
import { Agent } from './agent/agent.js';
import type { Store } from './agent/store.js';
import type { Page, ToolSource } from './agent/source.js';
import { settingsFrom, type Options } from './options.js';
import { factsOf } from './page-facts.js';
import { siteTools } from './sources/site/index.js';
import { PageTools } from './sources/page/page-tools.js';

export interface CreateAgentOptions extends Options {
  /** Origins whose exposed tools are used. */
  fromOrigins?: string | readonly string[];
  /** The URL of a JSON list of the site's tools and the page that has each. */
  siteTools?: string;
  /** Where tools come from, and the page if there is one. The default is `document.modelContext`. */
  source?: ToolSource & Page;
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
  const source = options.source ?? new PageTools({ fromOrigins: () => options.fromOrigins });
  return new Agent({
    sources: source instanceof PageTools ? [source, siteTools(() => options.siteTools, source)] : [source],
    page: source,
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
export type { Execution, Page, ToolSource } from './agent/source.js';
export type { Issue } from './agent/tool.js';
export type { Handover } from './agent/recovery.js';
export type { Store };
export type * from './public-types.js';
