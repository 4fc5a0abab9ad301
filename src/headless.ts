/** `webmcp-chat/agent`: the loop, the page's tools and the providers, with no UI. */
import { Agent } from './agent/agent.js';
import type { Store } from './agent/store.js';
import type { Page, ToolSource } from './agent/source.js';
import { agentSettings } from './chat/agent-config.js';
import { reportEvents, withConversationId } from './chat/analytics.js';
import { factsOf } from './chat/page-facts.js';
import { toolSources } from './chat/tool-sources.js';
import { readSettings, type Given, type NamesWith } from './element/settings.js';
import { runInPage, type PageCall } from './sources/builtin/index.js';
import { pageDocument } from './sources/page/frames.js';
import { PageTools } from './sources/page/page-tools.js';

export interface CreateAgentOptions extends Pick<
  Given,
  NamesWith<{ owner: 'agent' }> | 'context' | 'handedOff' | 'builtinTools'
> {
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
  const config = () => withConversationId(readSettings(options), () => agent.conversation.id);
  const source = options.source ?? new PageTools({ fromOrigins: () => options.fromOrigins });
  const callPage = (call: PageCall) =>
    runInPage({ document: pageDocument(), route: () => false }, config().builtinTools, call);
  const agent: Agent = new Agent({
    sources: source instanceof PageTools ? toolSources(source, config, callPage) : [source],
    page: source,
    settings: agentSettings(config, () => factsOf(page, page?.documentElement.lang, options.context)),
    store: options.store,
  });
  agent.subscribe((events) => void reportEvents(events, config));
  return agent;
}

export { Agent, PageTools };
export { ProviderError } from './agent/provider.js';
export { chatCompletions } from './providers/chat-completions/index.js';
export type { Execution, Page, ToolSource } from './agent/source.js';
export type { Issue } from './agent/tool.js';
export type { Handover } from './agent/recovery.js';
export type { Store };
export type * from './chat/public-types.js';
