import { createRelay } from './handler.js';
import type { ChatHandlerOptions, Relay } from './options.js';

/** The relay, as a Fetch handler. It throws a `SettingError` for a bad option. */
export const createChatHandler = (options: ChatHandlerOptions): Relay =>
  createRelay(options, async ({ command, args, env, cwd }) => {
    const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
    return new StdioClientTransport({ command: command!, args, env, cwd });
  });
