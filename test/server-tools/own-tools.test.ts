import { once } from 'node:events';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as edge from '../../src/server/edge.js';
import { createChatHandler } from '../../src/server/index.js';
import { HELLO, KEY } from '../relay/kit.js';
import { scratchFolder } from '../relay/processes.js';
import { freePort, runRedis, skipRedis } from '../relay/redis-server.js';
import { as, byHeader, refundTool, startTools } from './kit.js';

const ORDER = { order: 'A1' };
const REFUNDED = { status: 200, type: 'result', text: '{"refunded":"A1"}' };
const never = () => new Promise(() => {});

/** A refund that answers when the test lets it. */
function heldRefund() {
  let finish;
  const held = new Promise((resolve) => (finish = resolve));
  return {
    finish,
    tool: refundTool({ execute: vi.fn(({ order }) => held.then(() => ({ refunded: order }))) }),
  };
}

test('lists only what describes a tool, and runs it for the user that authorize names', async () => {
  const tool = refundTool({ annotations: { consequentialHint: true }, password: 'private' });
  const { list, call } = await startTools({ tools: [tool], authorize: byHeader });
  const { name, description, inputSchema, annotations } = tool;
  expect((await list()).tools).toEqual([
    { name, description, inputSchema, annotations, version: expect.any(String) },
  ]);
  expect(await call('refund', ORDER, as('ada', { id: 'call-0001' }))).toEqual(REFUNDED);
  expect(tool.execute).toHaveBeenCalledExactlyOnceWith(
    ORDER,
    expect.objectContaining({ user: 'ada', idempotencyKey: 'call-0001', conversationId: 'conversation-1' }),
  );
});

test('a tool may be an instance of a class', async () => {
  class Stock {
    #left = new Map([['tea', 3n]]);
    name = 'stock';
    description = 'What is left.';
    execute() {
      return this.#left;
    }
  }
  expect((await (await startTools({ tools: [new Stock()] })).call('stock')).text).toBe('{"tea":"3"}');
});

test('authorize and the allowed origins guard both routes', async () => {
  const tool = refundTool();
  const { list, call } = await startTools({
    tools: [tool],
    authorize: (request) => request.headers.get('x-user'),
  });
  await list(as('ada'));
  const foreign = { headers: { 'x-user': 'ada', origin: 'https://other.example' } };
  const form = { headers: { 'x-user': 'ada', 'content-type': 'text/plain' } };
  const answers = [list(), list(foreign), ...[{}, foreign, form].map((how) => call('refund', ORDER, how))];
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([401, 403, 401, 403, 415]);
  expect(tool.execute).not.toHaveBeenCalled();
});

test('calls count towards the rate, the places and the size of a body', async () => {
  const { tool, finish } = heldRefund();
  const limits = { requestsPerMinute: 5, concurrentPerVisitor: 1, maxBodyBytes: 1000 };
  const { call } = await startTools({ tools: [tool], limits });
  const first = call('refund', ORDER);
  await expect.poll(() => tool.execute).toHaveBeenCalled();
  expect((await call('refund', ORDER)).error.message).toContain('in progress');
  finish();
  await first;
  expect((await call('refund', { order: 'x'.repeat(1000) })).status).toBe(413);
  expect(await call('refund', ORDER)).toEqual(REFUNDED);
  expect((await call('refund', ORDER)).error.message).toBe('Too many requests.');
  expect(tool.execute).toHaveBeenCalledTimes(2);
});

test('input is validated on the relay, patterns and formats included', async () => {
  const tool = refundTool();
  tool.inputSchema.properties = {
    order: { type: 'string', pattern: '^A\\-?\\d+$' },
    email: { type: 'string', format: 'email' },
    site: { type: 'string', format: 'url' },
  };
  const { call, post } = await startTools({ tools: [tool] });
  for (const input of [
    {},
    { order: '../A1' },
    { ...ORDER, email: 'ada' },
    { ...ORDER, admin: true },
    { order: `A${'1'.repeat(1000)}` },
    { ...ORDER, site: `http://${'a'.repeat(60)} !` },
  ])
    expect(await call('refund', input)).toMatchObject({ type: 'invalid', issues: [{}] });
  expect((await call('refund', [])).status).toBe(400);
  expect((await post('call', null)).status).toBe(400);
  expect((await call('constructor')).error.code).toBe('unknown_tool');
  expect((await call('refund', ORDER, { version: 'older' })).error.code).toBe('tool_changed');
  expect(tool.execute).not.toHaveBeenCalled();
  expect(await call('refund', { ...ORDER, email: 'ada@example.com' })).toEqual(REFUNDED);
});

test('a write runs once for its id, and its answer goes to no other user or call', async () => {
  const { tool, finish } = heldRefund();
  const { call, list } = await startTools({ tools: [tool], authorize: byHeader });
  await list();
  const ada = as('ada', { id: 'call-0001' });
  const both = Promise.all([call('refund', ORDER, ada), call('refund', ORDER, ada)]);
  await expect.poll(() => tool.execute).toHaveBeenCalled();
  finish();
  expect([...(await both), await call('refund', ORDER, ada)]).toEqual([REFUNDED, REFUNDED, REFUNDED]);
  expect((await call('refund', { order: 'B2' }, ada)).error.code).toBe('id_in_use');
  expect(tool.execute).toHaveBeenCalledOnce();
  await call('refund', ORDER, as('bob', { id: 'call-0001' }));
  expect(tool.execute.mock.lastCall[1].user).toBe('bob');
});

test('what a tool throws stays in the log, and leaves a write in doubt', async () => {
  const execute = () => Promise.reject(new Error('db.internal refused'));
  const tools = [
    refundTool({ execute }),
    refundTool({ name: 'look', execute, annotations: { readOnlyHint: true } }),
  ];
  const { call, logs } = await startTools({ tools });
  const answers = [await call('refund', ORDER), await call('look', ORDER)];
  expect(answers.map(({ type }) => type)).toEqual(['lost', 'threw']);
  expect(JSON.stringify(answers)).not.toContain('db.internal');
  expect(logs[0]).toContain('refund failed: db.internal refused');
});

test('a tool that never answers is aborted at maxToolSeconds, and is not run again', async () => {
  const tool = refundTool({ execute: vi.fn(never) });
  const { call } = await startTools({
    tools: [tool],
    limits: { maxToolSeconds: 1, concurrentPerVisitor: 1 },
  });
  for (let tries = 0; tries < 2; tries++)
    expect((await call('refund', ORDER, { id: 'call-0001' })).type).toBe('lost');
  expect(tool.execute.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([true]);
});

test("a result holds neither the provider's key nor more than a body may", async () => {
  const execute = ({ order }) => (order === 'key' ? { key: KEY } : 'x'.repeat(2000));
  const { call } = await startTools({ tools: [refundTool({ execute })], limits: { maxBodyBytes: 1000 } });
  expect((await call('refund', { order: 'key' })).text).toBe('{"key":"[key]"}');
  expect((await call('refund', ORDER)).text).toBe('The tool ran, but its result is over 1000 characters.');
});

test('instructions may be a function of the user, and must give some', async () => {
  const instructions = async (user) => user && `You serve ${user}.`;
  const { ask, requests, logs } = await startTools({ instructions, authorize: byHeader });
  for (const user of ['ada', 'bob']) await ask(HELLO, as(user));
  expect((await ask()).status).toBe(500);
  expect(requests.map(({ body }) => body.messages[0].content.split('\n')[0])).toEqual([
    'You serve ada.',
    'You serve bob.',
  ]);
  expect(logs.at(-1)).toContain('instructions must return text');
});

const MCP = { url: 'http://127.0.0.1/mcp', tools: ['refund'] };
const BASE = { model: 'm', baseURL: 'http://127.0.0.1/v1' };

test.each([
  [{ tools: [refundTool({ execute: undefined })] }, 'tools.0.execute must be a function'],
  [{ tools: [refundTool({ name: 'a b' })] }, 'tools.0.name must be letters'],
  [
    { tools: [refundTool({ inputSchema: { $ref: 5, parse() {} } })] },
    'tools.0.inputSchema must be a valid JSON Schema',
  ],
  [{ tools: [refundTool()], mcpServers: { shop: MCP } }, 'two tools the name "refund"'],
  [{ mcpServers: { shop: { url: MCP.url } } }, 'mcpServers.shop.tools must list the tools'],
  [{ mcpServers: { shop: { ...MCP, tools: ['*'] } } }, 'mcpServers.shop.tools must be letters'],
  [{ mcpServers: { shop: { ...MCP, type: 'sse' } } }, 'mcpServers.shop.type must be http or stdio'],
  [{ mcpServers: { shop: { tools: ['a'] } } }, 'mcpServers.shop must have either a url or a command'],
])('refuses the bad setting %#', (options, problem) => {
  expect(() => createChatHandler({ ...BASE, ...options })).toThrow(problem);
});

test('an edge runtime refuses a command', () => {
  const mcpServers = { shop: { command: 'node', tools: ['a'] } };
  expect(() => edge.createChatHandler({ ...BASE, mcpServers })).toThrow('mcpServers.shop.command needs Node');
});

describe.skipIf(skipRedis)('two copies on one Redis', () => {
  test('run a write once between them, and none while Redis is down', async () => {
    const port = await freePort();
    const server = await runRedis(port, scratchFolder());
    const { tool, finish } = heldRefund();
    const look = refundTool({ name: 'look', annotations: { readOnlyHint: true } });
    async function startCopy() {
      const redis = new Redis(port, '127.0.0.1').on('error', () => {});
      onTestFinished(() => redis.disconnect());
      await once(redis, 'ready');
      return startTools({ tools: [tool, look], redis });
    }
    const [a, b] = [await startCopy(), await startCopy()];
    const tries = [a, b, a, b].map((copy, index) =>
      copy.call('refund', ORDER, { id: 'call-0001', address: `8.0.0.${index}` }),
    );
    await expect.poll(() => tool.execute).toHaveBeenCalled();
    finish();
    expect(await Promise.all(tries)).toEqual(Array(4).fill(REFUNDED));

    server.child.kill('SIGKILL');
    await server.exited;
    expect((await a.call('refund', ORDER)).type).toBe('unavailable');
    expect(await a.call('look', ORDER)).toEqual(REFUNDED);
    expect(tool.execute).toHaveBeenCalledOnce();
  });
});
