import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import ipaddr from 'ipaddr.js';
import { LIST_PATH } from '../shared/server-tools.js';
import { CliError } from '../shared/cli-error.js';
import { connectRedis } from './connect-redis.js';
import { allVariables, loadEnv, namingVariables, optionsFrom } from './env.js';
import { readMcpFile } from './mcp-file.js';
import { createChatHandler } from './node-handler.js';
import { toNodeListener } from './node-listener.js';
import { readSettings } from './settings.js';
import { closeOnSignal } from './shutdown.js';
import { within } from './within.js';

/** Above the idle timeouts of common load balancers, which otherwise reuse a connection as it closes. */
const KEEP_ALIVE_MS = 65_000;
const BACKLOG = 4096;

export interface ServeFlags {
  port?: string | undefined;
  host?: string | undefined;
  env?: string | undefined;
  mcp?: string | undefined;
}

/** Runs the relay until a signal has stopped it. */
export async function serve(flags: ServeFlags): Promise<void> {
  const env = loadEnv(flags.env, process.env);
  const port = parsePort(flags.port ?? env.PORT ?? '8787');
  const mcpServers = flags.mcp ? readMcpFile(flags.mcp, allVariables(flags.env, process.env)) : undefined;
  const options = { ...optionsFrom(env), mcpServers };
  const { model, baseURL, allowedOrigins } = namingVariables(() => readSettings(options), flags.mcp);
  const redis = env.REDIS_URL ? await connectRedis(env.REDIS_URL) : undefined;
  const handler = createChatHandler({
    ...options,
    redis,
    onUsage: (usage) => console.log(JSON.stringify({ time: new Date(), ...usage, address: undefined })),
    onEvent: (event) => console.log(JSON.stringify({ time: new Date(), ...event })),
  });
  const relay = toNodeListener(handler);

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (/^\/healthz?\/?(\?|$)/.test(request.url ?? '')) {
      response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
      response.end(
        JSON.stringify({ status: 'ok', redis: redis && (redis.status === 'ready' ? 'up' : 'down') }),
      );
    } else if (isRebound(request, allowedOrigins)) response.writeHead(403).end();
    else relay(request, response);
  });
  const url = await listen(server, port, flags.host?.trim() || env.RELAY_HOST || '127.0.0.1');
  const stopped = closeOnSignal(server);
  console.log(`The relay is listening on ${url}, for ${model} at ${baseURL.host}.`);
  console.log(`It serves pages on ${['its own origin', ...allowedOrigins].join(', ')}.`);
  if (allowedOrigins.length === 0) console.log('For any other, set RELAY_ALLOWED_ORIGINS.');
  // Asks the MCP servers now, so that the first visitor need not wait and a fault shows in the log at once.
  if (mcpServers) void handler(new Request(url + LIST_PATH, { method: 'POST' }), { address: '127.0.0.1' });

  await stopped;
  await handler.close();
  if (redis) await within(1000, redis.quit()).catch(() => {});
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) < 65_536) return Number(text);
  throw new CliError(`The port must be a number from 0 to 65535, not "${text}".`);
}

async function listen(server: Server, port: number, host: string): Promise<string> {
  try {
    await once(server.listen({ port, host, backlog: BACKLOG }), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = code === 'EADDRINUSE' ? 'it is in use. Choose another with --port.' : message;
    throw new CliError(`Cannot listen on port ${port} of ${host}: ${reason}`);
  }
  const bound = server.address() as AddressInfo;
  return `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
}

/** A site can point its own name at 127.0.0.1, and so pass for the origin of a relay on its visitor's computer. */
function isRebound({ headers: { origin = '' }, socket }: IncomingMessage, allowed: string[]): boolean {
  if (!URL.canParse(origin) || allowed.includes(origin)) return false;
  const { hostname, port } = new URL(origin);
  const local = socket.localAddress && ipaddr.process(socket.localAddress).range() === 'loopback';
  return (
    Boolean(local) &&
    Number(port) === socket.localPort &&
    !/^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname)
  );
}
