import type { ToolList } from '../../shared/server-tools.js';
import type { RequestContext } from '../options.js';
import type { Settings } from '../settings.js';
import { within } from '../within.js';
import type { StdioLauncher } from './mcp-session.js';
import { ownTool } from './own-tool.js';
import type { RelayTool } from './tool.js';

/** How long the relay's first lists wait for its MCP servers. Later ones never wait. */
const FIRST_WAIT_MS = 3000;

/** Every tool that visitors may call. */
export function createCatalogue(settings: Settings, launch: StdioLauncher | undefined) {
  const own = settings.tools.map(ownTool);
  const connect = async () => (await import('./mcp.js')).connectServers(settings, launch);
  let mcp: ReturnType<typeof connect> | undefined;
  let waitEndsAt: number | undefined;
  const servers = async () =>
    Object.keys(settings.mcpServers).length ? (await (mcp ??= connect())).servers : [];

  return {
    async list(context: RequestContext): Promise<ToolList> {
      const all = await servers();
      const refreshed = Promise.all(all.map((server) => server.refresh()));
      context.waitUntil?.(refreshed);
      waitEndsAt ??= Date.now() + FIRST_WAIT_MS;
      if (Date.now() < waitEndsAt) await within(waitEndsAt - Date.now(), refreshed);
      return {
        tools: [...own, ...all.flatMap(({ tools }) => tools ?? [])].map(({ listed }) => listed),
        partial: all.some(({ tools }) => !tools),
      };
    },

    /** Waits for no server but the tool's own. */
    async find(name: string): Promise<RelayTool | undefined> {
      const isWanted = ({ listed }: RelayTool) => listed.name === name;
      const ownMatch = own.find(isWanted);
      if (ownMatch) return ownMatch;
      const server = (await servers()).find(({ options }) => options.allowed.includes(name));
      if (server && !server.tools) await server.refresh();
      return server?.tools?.find(isWanted);
    },

    async close() {
      await (await mcp)?.close();
    },
  };
}
