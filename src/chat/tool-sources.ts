import type { Run } from '../agent/run.js';
import { endpointUrl, readHeaders, routeUrl } from '../providers/transport/endpoint.js';
import { builtinSources, type PageCall } from '../sources/builtin/index.js';
import type { PageTools } from '../sources/page/page-tools.js';
import { relaySources } from '../sources/relay/index.js';
import { siteSearch } from '../sources/search/index.js';
import { siteTools } from '../sources/site/index.js';
import type { AgentConfig } from './agent-config.js';

/** Every place that tools come from in a browser. A source whose setting is absent lists nothing. */
export const toolSources = (
  page: PageTools,
  config: () => AgentConfig,
  callPage: (call: PageCall) => Promise<unknown>,
  conversationId?: () => string,
): Run['sources'] => [
  page,
  siteTools(() => config().siteTools, page),
  relaySources(
    () => (config().serverTools ? routeUrl.bind(null, endpointUrl(config().endpoint)) : undefined),
    { headers: () => readHeaders(config().headers), conversationId },
  ),
  builtinSources(() => config().builtinTools, page, callPage),
  siteSearch(() => config().siteIndex, page),
];
