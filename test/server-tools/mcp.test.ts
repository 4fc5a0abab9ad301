import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { mockProvider, serve } from '../relay/kit.js';
import { cli, envFor, scratchFolder } from '../relay/processes.js';
import {
  as,
  byHeader,
  EVERYTHING_STDIO,
  refundTool,
  startEverything,
  startTools,
  toolClient,
} from './kit.js';

const SECRET = 'secret-"0123456789"';
/** Its answer shows the state of the session: "Started" or "Stopped". */
const TOGGLE = 'toggle-simulated-logging';
const textOf = (answer) => JSON.parse(answer.text).content[0].text;

test.each(['stdio', 'http'])('the reference server over %s', async (transport) => {
  const server = transport === 'stdio' ? EVERYTHING_STDIO : { url: (await startEverything()).url };
  const mcpServers = { everything: { ...server, tools: ['get-sum', TOGGLE, 'misspelt'] } };
  const { wholeList, call, logs } = await startTools({ mcpServers });

  const tools = await wholeList();
  expect(tools).toMatchObject([
    { name: 'get-sum', annotations: { readOnlyHint: true, untrustedContentHint: true } },
    { name: TOGGLE, annotations: { readOnlyHint: false, untrustedContentHint: true } },
  ]);
  expect(JSON.stringify(tools)).not.toMatch(/127\.0\.0\.1|node_modules/);
  expect(logs[0]).toContain('"everything" has no misspelt. It has echo,');
  expect(textOf(await call('get-sum', { a: 2, b: 3 }))).toContain('is 5');
  expect((await call('get-sum', { a: 'many' })).type).toBe('invalid');
  expect((await call('get-env')).error.code).toBe('unknown_tool');

  // Two visitors behind one address, and the first one's conversation claimed from another.
  const toggle = async (options) => textOf(await call(TOGGLE, {}, options)).split(' ')[0];
  const visitors = [{}, { conversationId: 'conversation-2' }, { address: '8.0.0.2' }];
  expect(await Promise.all(visitors.map(toggle))).toEqual(['Started', 'Started', 'Started']);
  expect(await Promise.all(visitors.map(toggle))).toEqual(['Stopped', 'Stopped', 'Stopped']);
});

test('a write is in doubt when its server dies, and a restarted server is used again', async () => {
  const server = await startEverything();
  const mcpServers = { everything: { url: server.url, tools: [TOGGLE] } };
  const { wholeList, call, list } = await startTools({ mcpServers });
  await wholeList();
  await call(TOGGLE);
  server.child.kill('SIGKILL');
  await server.exited;
  const answers = [await call(TOGGLE), await call(TOGGLE, {}, { conversationId: 'conversation-2' })];
  // The second had no session yet, so its call was never sent.
  expect(answers.map(({ type }) => type)).toEqual(['lost', 'unavailable']);
  expect(JSON.stringify(answers)).not.toContain(server.port);
  expect((await list()).tools).toHaveLength(1);
  await startEverything(server.port);
  expect(textOf(await call(TOGGLE))).toContain('Started');
});

/** The least of an MCP server, with the one tool `act`. `act` gives a reply's fields, or never answers. */
async function smallServer(act = async () => ({ result: { content: [] } })) {
  const seen = { calls: [], open: new Set(), cancelled: 0, opened: 0 };
  const url = await serve(async (request, response) => {
    const session = request.headers['mcp-session-id'];
    if (request.method === 'DELETE') seen.open.delete(session);
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const reply = (fields) =>
      response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...fields }));
    if (method === 'notifications/cancelled') seen.cancelled++;
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'initialize') {
      seen.open.add(`${++seen.opened}`);
      response.setHeader('mcp-session-id', seen.opened);
      const serverInfo = { name: 'small', version: '1' };
      return reply({ result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } });
    }
    if (method === 'tools/list')
      return reply({ result: { tools: [{ name: 'act', inputSchema: { type: 'object' } }] } });
    if (method !== 'tools/call') return reply({ error: { code: -32601, message: 'Unknown method' } });
    seen.calls.push({ ...params, session, authorization: request.headers.authorization });
    return reply(await act(params.arguments));
  });
  return { seen, server: { url: `${url}/mcp`, tools: ['act'] } };
}

test('an MCP tool gets the user and the key, and its secrets and URL stay on the relay', async () => {
  const { seen, server } = await smallServer(() => ({
    result: {
      content: [{ type: 'text', text: `${SECRET} is refused at ${server.url}` }],
      _meta: { host: 'a' },
    },
  }));
  const mcpServers = { small: { ...server, headers: { Authorization: `Bearer ${SECRET}` } } };
  const { call, wholeList } = await startTools({ mcpServers, authorize: byHeader });
  await wholeList();
  const ada = as('ada', { id: 'call-0001' });
  expect(JSON.parse((await call('act', {}, ada)).text)).toEqual({
    content: [{ type: 'text', text: '[key] is refused at [key]' }],
  });
  await call('act', {}, ada);
  await call('act', {}, as('bob'));
  expect(seen.calls).toMatchObject([
    {
      authorization: `Bearer ${SECRET}`,
      _meta: { 'webmcp-chat/user': 'ada', 'webmcp-chat/idempotency-key': 'call-0001' },
    },
    { _meta: { 'webmcp-chat/user': 'bob' } },
  ]);
  expect(seen.calls[0].session).not.toBe(seen.calls[1].session);
});

test("a server's refusal is a failure, and its own fault leaves a doubt", async () => {
  const { server } = await smallServer(({ code }) => ({ error: { code, message: 'No such seat' } }));
  const { call, wholeList } = await startTools({ mcpServers: { server } });
  await wholeList();
  expect((await call('act', { code: -32602 })).text).toMatch(/No such seat.*"isError":true/);
  expect((await call('act', { code: -32603 })).type).toBe('lost');
});

test('sessions are bounded, the visitor with most gives one up, and hanging up cancels a call', async () => {
  const { seen, server } = await smallServer(({ hold }) =>
    hold ? new Promise(() => {}) : { result: { content: [] } },
  );
  const { call, wholeList, handler } = await startTools({
    mcpServers: { server },
    authorize: byHeader,
    limits: { mcpSessions: 3 },
  });
  await wholeList();
  await call('act', {}, as('ada'));
  for (let index = 0; index < 6; index++)
    await call('act', {}, as('bob', { conversationId: `conversation-${index}` }));
  await call('act', {}, as('ada'));
  expect(seen.calls.at(-1).session).toBe(seen.calls[0].session);
  await expect.poll(() => seen.open.size).toBe(3);

  const hangUp = new AbortController();
  const held = ['c', 'd', 'e'].map((user) =>
    call('act', { hold: true }, as(user, { signal: hangUp.signal })),
  );
  await expect.poll(() => seen.calls).toHaveLength(11);
  expect(await call('act', {}, as('ada'))).toMatchObject({
    type: 'unavailable',
    cause: 'Its server is busy.',
  });
  hangUp.abort();
  expect(await Promise.all(held)).toMatchObject(Array(3).fill({ type: 'lost' }));
  await expect.poll(() => seen.cancelled).toBe(3);
  await handler.close();
  expect(seen.open.size).toBe(0);
});

test.each([
  [1, 1],
  [4, 2],
  [5, 3],
])('of %i sessions, one visitor with calls in progress gets %i', async (mcpSessions, share) => {
  const { seen, server } = await smallServer(({ hold }) =>
    hold ? new Promise(() => {}) : { result: { content: [] } },
  );
  const { call, wholeList } = await startTools({
    mcpServers: { server },
    authorize: byHeader,
    limits: { mcpSessions },
  });
  await wholeList();
  const hangUp = new AbortController();
  const inChat = (index, more) => as('bob', { conversationId: `conversation-${index}`, ...more });
  const held = Array.from({ length: share }, (_, index) =>
    call('act', { hold: true }, inChat(index, { signal: hangUp.signal })),
  );
  await expect.poll(() => seen.calls).toHaveLength(share);

  expect(await call('act', {}, inChat(share))).toMatchObject({ cause: 'Its server is busy.' });
  expect(seen.calls).toHaveLength(share);
  expect((await call('act', {}, inChat(0))).type).toBe('result');
  expect((await call('act', {}, as('ada'))).type).toBe(mcpSessions > share ? 'result' : 'unavailable');
  hangUp.abort();
  await Promise.all(held);
  expect((await call('act', {}, inChat(share))).type).toBe('result');
});

test('a visitor at their share gives up the session they used longest ago, though the pool has room', async () => {
  const { seen, server } = await smallServer(() => ({ result: { content: [] } }));
  const { call, wholeList } = await startTools({
    mcpServers: { server },
    authorize: byHeader,
    limits: { mcpSessions: 4 },
  });
  await wholeList();
  async function sessionOf(user, chat) {
    await call('act', {}, as(user, { conversationId: `conversation-${chat}` }));
    return seen.calls.at(-1).session;
  }
  const ada = await sessionOf('ada', 1);
  const [first, second] = [await sessionOf('bob', 1), await sessionOf('bob', 2)];
  await sessionOf('bob', 1);
  await sessionOf('bob', 3);
  await expect.poll(() => seen.open.size).toBe(3);
  expect([await sessionOf('ada', 1), await sessionOf('bob', 1)]).toEqual([ada, first]);
  expect(await sessionOf('bob', 2)).not.toBe(second);
});

test('a server that is silent, down or not installed costs only its own tools', async () => {
  const mcpServers = {
    silent: { url: `${await serve(() => {})}/mcp`, tools: ['a'] },
    down: { url: `${await serve((request) => request.destroy())}/mcp`, tools: ['b'] },
    absent: { command: join(scratchFolder(), 'absent'), tools: ['c'] },
    small: (await smallServer()).server,
  };
  const { list, call, ask, logs } = await startTools({ mcpServers, tools: [refundTool()] });
  await expect.poll(list).toMatchObject({ partial: true, tools: [{ name: 'refund' }, { name: 'act' }] });
  expect([(await call('act')).type, (await call('refund', { order: 'A1' })).type]).toEqual([
    'result',
    'result',
  ]);
  expect((await ask()).status).toBe(200);
  await expect.poll(() => logs.join()).toMatch(/"absent" did not list its tools.*ENOENT/);
});

async function serveWith(file) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'mcp.json'), typeof file === 'string' ? file : JSON.stringify(file));
  writeFileSync(join(cwd, '.env'), `SHOP_TOKEN='${SECRET}'`);
  const env = { ...envFor(await mockProvider()), RELAY_MCP_PROCESSES: '1' };
  return cli(['serve', '--port', '0', '--mcp', 'mcp.json'], { cwd, env });
}

test('serve reads mcpServers from a file, and keeps to its number of processes', async () => {
  const env = { SHOP_TOKEN: '${SHOP_TOKEN}', REGION: '${REGION:-north}' };
  const relay = await serveWith({
    mcpServers: { shop: { ...EVERYTHING_STDIO, env, tools: ['get-env', TOGGLE] } },
  });
  await expect.poll(() => relay.output).toContain('listening on');
  const { wholeList, call } = toolClient(/http:[^,]+/.exec(relay.output)[0]);
  await wholeList();
  const variables = JSON.parse(textOf(await call('get-env', {}, { conversationId: 'conversation-2' })));
  expect(variables).toMatchObject({ SHOP_TOKEN: '[key]', REGION: 'north' });
  expect(variables).not.toHaveProperty('OPENAI_API_KEY');

  await call(TOGGLE, {}, { conversationId: 'conversation-2' });
  await call('get-env');
  expect(textOf(await call(TOGGLE, {}, { conversationId: 'conversation-2' }))).toContain('Started');
  relay.child.kill('SIGTERM');
  // The relay's output closes only when its children, who share it, have ended too.
  expect(await relay.exited).toBe(0);
});

test.each([
  [`{"mcpServers": ${SECRET}}`, 'mcp.json is not valid JSON'],
  [{ mcpServers: { shop: { command: 'shop' } } }, 'In mcp.json, mcpServers.shop.tools must list'],
  [{ mcpServers: { shop: { url: '${SHOP_URL}' } } }, 'mcp.json uses ${SHOP_URL}, which is not set'],
])('serve names the fault in file %#', async (file, problem) => {
  const relay = await serveWith(file);
  expect(await relay.exited).toBe(1);
  expect(relay.output).toContain(problem);
  expect(relay.output).not.toContain('secret-');
});
