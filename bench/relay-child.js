// The servers of bench/relay.js, each in a process of its own: `provider`, `sink`, or `relay <provider's URL> [api]`.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [role, baseURL, api] = process.argv.slice(2);
const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
const held = [];

/** Echoes the words of the last message, one in a chunk. After a first word "hold", it waits to be released. */
async function provider(request, response) {
  const [first, ...rest] = (await json(request)).messages.at(-1).content.split(/(?= )/);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(chunk({ content: first }));
  if (first === 'hold') await new Promise((release) => held.push(release));
  for (const content of rest) {
    await sleep(first === 'hold' ? 20 : 1);
    response.write(chunk({ content }));
  }
  response.end(`${chunk({}, 'stop')}data: [DONE]\n\n`);
}

/** Answers any body without reading it, with an event that ends a reply in each API. */
function sink(request, response) {
  const last = {
    '/responses': '{"type":"response.completed","response":{}}',
    '/messages': '{"type":"message_stop"}',
  };
  request.resume().on('end', () => response.end(`data: ${last[request.url] ?? '[DONE]'}\n\n`));
}

async function relay() {
  const { createChatHandler, toNodeListener } = await import('../dist/lib/server/index.js');
  // Every limit is still counted. These are lifted because all the requests come from one address.
  const limits = { requestsPerMinute: Infinity, concurrentPerVisitor: Infinity, tokensPerDay: Infinity };
  return toNodeListener(
    createChatHandler({ apiKey: 'sk-benchmark-0123456789', model: 'm', baseURL, api, limits }),
  );
}

const commands = {
  release: () => held.splice(0).map((release) => release()).length,
  cpu: () => process.cpuUsage(),
  async memory() {
    // Finalizers run between collections, and let go of more.
    for (let pass = 0; pass < 4; pass++) await sleep(100, globalThis.gc());
    const { heapUsed, external, rss } = process.memoryUsage();
    return { live: heapUsed + external, rss };
  },
};

const server = createServer(role === 'relay' ? await relay() : { provider, sink }[role]);
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () => {
  process.send(`http://127.0.0.1:${server.address().port}`);
});
process.on('message', async (command) => process.send(await commands[command]()));
process.on('disconnect', () => process.exit());
