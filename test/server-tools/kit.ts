import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';
import { createChatHandler } from '../../src/server/index.js';
import { scriptedModel } from '../../src/testing/index.js';
import { startRelay } from '../relay/kit.js';
import { run } from '../relay/processes.js';
import { freePort } from '../relay/redis-server.js';
import { chatPage, driveChat } from '../support/chat.js';

export const refundTool = (more = {}) => ({
  name: 'refund',
  description: 'Refunds an order.',
  inputSchema: {
    type: 'object',
    properties: { order: { type: 'string' } },
    required: ['order'],
    additionalProperties: false,
  },
  execute: vi.fn(({ order }) => ({ refunded: order })),
  ...more,
});

/** The routes for tools, as the widget uses them. `send` takes a URL, a request's fields and an address. */
export function toolClient(endpoint, send = fetch) {
  async function post(route, body, { address = '8.0.0.1', headers = {}, signal } = {}) {
    const init = {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      signal,
    };
    const response = await send(`${endpoint}/server-tools/${route}`, init, address);
    return { status: response.status, ...(await response.json()) };
  }
  let known = [];
  async function list(options) {
    const answer = await post('list', {}, options);
    known = answer.tools ?? known;
    return answer;
  }
  /** Waits for the MCP servers. */
  const wholeList = async () => {
    await expect.poll(async () => (await list()).partial, { interval: 250, timeout: 50_000 }).toBe(false);
    return known;
  };
  async function call(name, input = {}, options = {}) {
    if (!known.length) await list(options);
    const { id = crypto.randomUUID(), conversationId = 'conversation-1' } = options;
    const version = options.version ?? known.find((tool) => tool.name === name)?.version ?? '';
    return post('call', { id, conversationId, name, version, input }, options);
  }
  return { post, list, wholeList, call };
}

export async function startTools(options) {
  const relay = await startRelay(options);
  onTestFinished(() => relay.handler.close());
  const send = (url, init, address) => relay.handler(new Request(url, init), { address });
  return { ...relay, ...toolClient('https://shop.example/api/chat', send) };
}

export const as = (user, more = {}) => ({ headers: { 'x-user': user }, ...more });
export const byHeader = (request) => request.headers.get('x-user') ?? true;

const EVERYTHING = fileURLToPath(
  new URL('../../node_modules/@modelcontextprotocol/server-everything/dist/index.js', import.meta.url),
);
export const EVERYTHING_STDIO = { command: process.execPath, args: [EVERYTHING, 'stdio'] };

/** The reference MCP server over Streamable HTTP, until the test ends. */
export async function startEverything(port) {
  port ??= await freePort();
  const args = ['--import', new URL('loopback-only.js', import.meta.url).href, EVERYTHING, 'streamableHttp'];
  const program = run(process.execPath, args, { env: { PORT: port } });
  await expect.poll(() => program.output, { timeout: 50_000 }).toContain('listening on port');
  return Object.assign(program, { port, url: `http://127.0.0.1:${port}/mcp` });
}

export const CALL = '/api/chat/server-tools/call';

/** A page with `server-tools`, on a site whose relay has these options. */
export async function openWithRelay(browser, options, steps, script = '') {
  const site = await browser.newSite({ model: scriptedModel(steps) });
  const relay = createChatHandler({ model: 'm', baseURL: `${site.origin}/api/chat`, log() {}, ...options });
  onTestFinished(() => relay.close());
  const route = (request) => relay(request);
  site.pages = {
    '/': chatPage(script, 'open server-tools'),
    '/api/chat/server-tools/list': route,
    [CALL]: route,
    '/api/chat/chat/page-events': route,
  };
  if (options.mcpServers) await toolClient(`${site.origin}/api/chat`).wholeList();
  const page = await browser.newPage();
  await page.goto(site.origin);
  return { site, page, route, model: site.model, chat: driveChat(page) };
}
