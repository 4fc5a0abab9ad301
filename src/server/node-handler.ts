import { createRelay } from './handler.js';
import type { ChatHandlerOptions, Relay } from './options.js';
import type { StdioLauncher } from './tools/mcp-session.js';
import { nodeTransport } from './upstream/node-transport.js';

const launch: StdioLauncher = async ({ command, args, env, cwd }) => {
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  return new StdioClientTransport({ command: command!, args, env, cwd });
};

/** The relay, as a Fetch handler. It throws a `SettingError` for a bad option. */
export const createChatHandler = (options: ChatHandlerOptions): Relay =>
  createRelay(options, { launch, transport: nodeTransport });
