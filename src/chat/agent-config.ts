import type { Provider } from '../agent/provider.js';
import type { Settings } from '../agent/settings.js';
import { agUi } from '../providers/ag-ui/index.js';
import { aiSdk } from '../providers/ai-sdk/index.js';
import { chatCompletions } from '../providers/chat-completions/index.js';
import type { BuiltinName } from '../sources/builtin/names.js';
import { describePage, type PageFacts } from './page-facts.js';

const PROTOCOLS = { 'chat-completions': chatCompletions, 'ai-sdk': aiSdk, 'ag-ui': agUi };

export type Protocol = keyof typeof PROTOCOLS;
export type RequestHeaders = HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
/** May be async. Anything but a string is sent as JSON. */
export type SiteContext = () => unknown;

/** The parsed settings that an agent is made from, with or without the element. */
export interface AgentConfig extends Omit<Settings, 'describePage'> {
  endpoint?: string;
  protocol: Protocol;
  model?: string;
  headers?: RequestHeaders;
  context?: SiteContext;
  fromOrigins?: string | readonly string[];
  siteTools?: string;
  analytics?: boolean;
  serverTools?: boolean;
  builtinTools?: readonly BuiltinName[];
  siteIndex?: string;
}

/** Returns a function that gives the agent's current settings. */
export function agentSettings(config: () => AgentConfig, facts: () => Promise<PageFacts>): () => Settings {
  const headers = () => {
    const given = config().headers;
    return typeof given === 'function' ? given() : (given ?? {});
  };
  let cached: { key: string; provider: Provider } | undefined;
  const providerFor = ({ endpoint, model, protocol }: AgentConfig) => {
    if (!endpoint) return undefined;
    const key = `${protocol} ${endpoint} ${model}`;
    if (cached?.key !== key) cached = { key, provider: PROTOCOLS[protocol]({ endpoint, model, headers }) };
    return cached.provider;
  };

  return () => {
    const given = config();
    return {
      ...given,
      provider: given.provider ?? providerFor(given),
      describePage: async () => describePage(await facts()),
    };
  };
}
