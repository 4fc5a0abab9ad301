// Times a call of each kind of server tool, from a client on loopback. The MCP server is the reference one.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { createChatHandler, toNodeListener } from '../dist/lib/server/index.js';
import { median } from './median.js';

const SAMPLES = 300;
const LARGE_SAMPLES = 30;
const MAX_GROWTH = 11;
/** Rows of about 80 bytes, so the larger input is 400 kB. */
const SIZES = [500, 5000];
const EVERYTHING = fileURLToPath(
  import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'),
);

const row = {
  type: 'object',
  properties: { sku: { type: 'string', pattern: '^[a-z]+-\\d+$' }, note: { type: 'string' } },
};
const own = (name, annotations) => ({
  name,
  description: 'Repeats a message.',
  inputSchema: {
    type: 'object',
    properties: { message: { type: 'string' }, rows: { type: 'array', items: row } },
    required: ['message'],
  },
  annotations,
  execute: (input) => input,
});
const relay = createChatHandler({
  model: 'unused',
  baseURL: 'http://127.0.0.1/v1',
  limits: { requestsPerMinute: Infinity },
  tools: [own('read', { readOnlyHint: true }), own('write')],
  mcpServers: { everything: { command: process.execPath, args: [EVERYTHING], tools: ['echo'] } },
});
const bare = (request, response) => request.resume().on('end', () => response.end('{"text":"hello"}'));
const listener = toNodeListener(relay);
const server = createServer((request, response) =>
  listener(request, response, () => bare(request, response)),
);
await once(server.listen(0, '127.0.0.1'), 'listening');

async function post(path, body) {
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  return (await fetch(`http://127.0.0.1:${server.address().port}${path}`, init)).json();
}

let list;
for (const deadline = Date.now() + 60_000; (list = await post('/server-tools/list', {})).partial;) {
  if (Date.now() > deadline) throw new Error('The MCP server did not list its tools.');
  await new Promise((resolve) => setTimeout(resolve, 250));
}

async function time(name, input, path = '/server-tools/call') {
  const { version } = list.tools.find((tool) => tool.name === name);
  const call = {
    id: crypto.randomUUID(),
    conversationId: 'benchmark',
    name,
    version,
    input,
  };
  const start = performance.now();
  const answer = await post(path, call);
  if (!answer.text?.includes('hello'))
    throw new Error(`${name} gave ${JSON.stringify(answer).slice(0, 500)}`);
  return performance.now() - start;
}

const HELLO = { message: 'hello' };
const rowsOf = (length) =>
  Array.from({ length }, (_, index) => ({
    sku: `item-${index}`,
    note: 'A few words about this row. '.repeat(2),
  }));
const asRows = (size) => ({ ...HELLO, rows: rowsOf(size) });
/** The reference server's `echo` takes only text. */
const asText = (size) => ({ message: JSON.stringify(asRows(size)) });
const KINDS = [
  ['The same request with no relay', (input) => time('read', input, '/bare'), asRows],
  ['Own tool that reads', (input) => time('read', input), asRows],
  ['Own tool that writes', (input) => time('write', input), asRows],
  ['MCP tool over stdio', (input) => time('echo', input), asText],
];

/** In turns, so that the machine's noise falls on all. The first half warms the compiler up. */
async function medians(calls, samples) {
  const times = calls.map(() => []);
  for (let round = 0; round < samples * 2; round++)
    for (const [index, call] of calls.entries()) times[index].push(await call());
  return times.map((all) => median(all.slice(samples)));
}

const firstCall = await time('echo', HELLO);
const short = await medians(
  KINDS.map(
    ([, call]) =>
      () =>
        call(HELLO),
  ),
  SAMPLES,
);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians.`);
for (const [index, [label, call, inputOf]] of KINDS.entries()) {
  const [small, large] = await medians(
    SIZES.map(inputOf).map((input) => () => call(input)),
    LARGE_SAMPLES,
  );
  const isMet = large <= small * MAX_GROWTH;
  if (!isMet) process.exitCode = 1;
  console.log(
    `${isMet ? 'ok    ' : 'MISSED'} ${String(label)}: ${short[index].toFixed(2)} ms for a word; ` +
      `${small.toFixed(1)} and ${large.toFixed(1)} ms for ${SIZES.join(' and ')} rows (${(large / small).toFixed(1)}×)`,
  );
}
console.log(
  `       A conversation's first MCP call, which starts its process (one sample): ${firstCall.toFixed(0)} ms`,
);
await relay.close();
server.closeAllConnections();
server.close();
