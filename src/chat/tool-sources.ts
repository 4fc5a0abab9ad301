import type { ToolSource } from '../agent/source.js';
import type { PageTools } from '../sources/page/page-tools.js';
import { siteTools } from '../sources/site/index.js';
import type { AgentConfig } from './agent-config.js';

/** Every place that tools come from in a browser. A source whose setting is absent lists nothing. */
export const toolSources = (page: PageTools, config: () => AgentConfig): ToolSource[] => [
  page,
  siteTools(() => config().siteTools, page),
];
