/** From what a site sets, on the element or on a headless agent, to the agent's settings. */
import { readKeyword } from './shared/keyword.js';
import type { Provider } from './agent/provider.js';
import type { ApprovalMode, Settings, ToolPolicy } from './agent/settings.js';
import { describePage, type PageFacts } from './page-facts.js';
import { chatCompletions } from './providers/chat-completions/index.js';
import { readNumber } from './read-setting.js';

export type RequestHeaders = HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
/** May be async. Anything but a string is sent as JSON. */
export type SiteContext = () => unknown;

export interface Options {
  endpoint?: string;
  model?: string;
  headers?: RequestHeaders;
  provider?: Provider;
  instructions?: string;
  context?: SiteContext;
  approval?: ApprovalMode;
  toolPolicy?: ToolPolicy;
  maxSteps?: number | string;
  toolTimeout?: number | string;
  contextBudget?: number | string;
  debug?: boolean;
}

/** A function that gives the settings as they are at each call. */
export function settingsFrom(
  options: () => Options,
  facts: () => PageFacts | Promise<PageFacts>,
): () => Settings {
  const headers = () => {
    const given = options().headers;
    return typeof given === 'function' ? given() : (given ?? {});
  };
  let cached: { key: string; provider: Provider } | undefined;
  const providerFor = (endpoint: string, model: string | undefined) => {
    const key = `${endpoint} ${model}`;
    if (cached?.key !== key) cached = { key, provider: chatCompletions({ endpoint, model, headers }) };
    return cached.provider;
  };

  return () => {
    const given = options();
    return {
      provider:
        given.provider ??
        (given.endpoint?.trim() ? providerFor(given.endpoint, given.model?.trim() || undefined) : undefined),
      instructions: given.instructions?.trim(),
      approval: readKeyword('approval', given.approval, ['writes', 'consequential', 'always']),
      toolPolicy: given.toolPolicy,
      maxSteps: readNumber('max-steps', given.maxSteps),
      toolTimeout: readNumber('tool-timeout', given.toolTimeout),
      contextBudget: readNumber('context-budget', given.contextBudget),
      debug: given.debug,
      describePage: async () => describePage(await facts()),
    };
  };
}
