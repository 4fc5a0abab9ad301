// `webmcp-chat/server` on Workers and other edge runtimes: everything that needs no Node module.
export { createChatHandler } from './handler.js';
export { DEFAULT_LIMITS } from './options.js';
export type {
  Authorization,
  ChatHandler,
  ChatHandlerOptions,
  Limits,
  Relay,
  RequestContext,
  UsageReport,
} from './options.js';
export type { McpServer, ServerTool, ToolContext } from './tools/options.js';
export type { ProviderName } from './upstream/presets.js';
export { SettingError } from './settings.js';
