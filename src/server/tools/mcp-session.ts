import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { within } from '../within.js';
import type { McpSettings } from './settings.js';

/** Long enough for `npx` to install a server. */
export const CONNECT_MS = 60_000;
const GOODBYE_MS = 1000;

/** Starts a server's process. Only the entry for Node has one, so that edge builds import no Node module. */
export type StdioLauncher = (server: McpSettings) => Promise<Transport>;

export interface McpSession {
  client: Client;
  close(): Promise<void>;
}

export async function openSession(
  server: McpSettings,
  launch: StdioLauncher | undefined,
): Promise<McpSession> {
  const { url, headers } = server;
  const http = url
    ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
    : undefined;
  // Over stdio, asking for the protocol's version would start a second process.
  const versionNegotiation = { mode: http ? ('auto' as const) : ('legacy' as const) };
  const client = new Client({ name: 'webmcp-chat', version: '1' }, { versionNegotiation });
  const transport = http ?? (await launch!(server));
  try {
    await client.connect(transport, { timeout: CONNECT_MS });
  } catch (error) {
    await transport.close();
    throw error;
  }
  return {
    client,
    async close() {
      if (http) await within(GOODBYE_MS, http.terminateSession()).catch(() => {});
      await client.close();
    },
  };
}
