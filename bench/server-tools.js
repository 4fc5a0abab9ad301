// Times a call of each kind of server tool, from a client on loopback. The MCP server is the reference one.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { createChatHandler, toNodeListener } from '../dist/lib/server/index.js';

const SAMPLES = 300;
const EVERYTHING = fileURLToPath(
  import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'),
);

const own = (name, annotations) => ({
  name,
  description: 'Repeats a message.',
  inputSchema: { type: 'object', properties: { message: { type: 'string' } }, required: ['message'] },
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

async function time(name, path = '/server-tools/call') {
  const { version } = list.tools.find((tool) => tool.name === name);
  const call = {
    id: crypto.randomUUID(),
    conversationId: 'benchmark',
    name,
    version,
    input: { message: 'hello' },
  };
  const start = performance.now();
  const answer = await post(path, call);
  if (!answer.text?.includes('hello')) throw new Error(`${name} gave ${JSON.stringify(answer)}`);
  return performance.now() - start;
}

const firstCall = await time('echo');
const kinds = [
  ['The same request with no relay', () => time('read', '/bare')],
  ['Own tool that reads', () => time('read')],
  ['Own tool that writes', () => time('write')],
  ['MCP tool over stdio', () => time('echo')],
].map(([label, sample]) => ({ label, sample, times: [] }));
// In turns, so that the machine's noise falls on all. The first half warms the compiler up.
for (let round = 0; round < SAMPLES * 2; round++)
  for (const kind of kinds) kind.times.push(await kind.sample());

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians of ${SAMPLES}.`);
for (const { label, times } of kinds)
  console.log(
    `${String(label)}: ${times
      .slice(SAMPLES)
      .sort((a, b) => a - b)
      [SAMPLES >> 1].toFixed(2)} ms`,
  );
console.log(
  `A conversation's first MCP call, which starts its process (one sample): ${firstCall.toFixed(0)} ms`,
);
await relay.close();
server.closeAllConnections();
server.close();
