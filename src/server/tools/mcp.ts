// This file, and with it the MCP client, loads only if `mcpServers` has an entry.
import type { Settings } from '../settings.js';
import { throttledLog } from '../throttled-log.js';
import { McpTools } from './mcp-server.js';
import { openSession, type McpSession, type StdioLauncher } from './mcp-session.js';
import { SessionPool } from './session-pool.js';

export function connectServers({ mcpServers, limits, log }: Settings, launch: StdioLauncher | undefined) {
  const announce = throttledLog(log);
  const sessions = new SessionPool<McpSession>(limits.mcpSessions);
  const processes = new SessionPool<McpSession>(limits.mcpProcesses);
  return {
    servers: Object.entries(mcpServers).map(
      ([name, server]) =>
        new McpTools({
          name,
          allowed: server.tools,
          open: () => openSession(server, launch),
          pool: server.url ? sessions : processes,
          log: (message) => announce(name, `the MCP server "${name}" ${message}`),
        }),
    ),
    close: () => Promise.all([sessions.close(), processes.close()]),
  };
}
