// Serves files gzipped, and a scripted model that thinks before it streams.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { ENDPOINT, WORD } from './pages.js';

export const THINKING_MS = 500;
export const ROUND_TRIP_MS = 150;
const WORDS = 100;
const WORD_MS = 20;
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };

async function answer(response) {
  const send = (delta, reason = null) => {
    const choices = [{ index: 0, delta, finish_reason: reason }];
    response.write(`data: ${JSON.stringify({ object: 'chat.completion.chunk', choices })}\n\n`);
  };
  // Chromium's emulated latency is only a least time, which the thinking would hide.
  await sleep(THINKING_MS + ROUND_TRIP_MS);
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
  send({ role: 'assistant', content: '' });
  for (let count = 0; count < WORDS; count++) {
    send({ content: `${WORD} ` });
    await sleep(WORD_MS);
  }
  send({}, 'stop');
  // The page closes the connection. Deep Chat would drop what it has not drawn if the server did.
  response.write('data: [DONE]\n\n');
}

export async function serve(files) {
  const gzipped = new Map([...files].map(([path, file]) => [path, gzipSync(file, { level: 9 })]));
  const server = createServer((request, response) => {
    const [path] = request.url.split('?');
    if (path.startsWith(ENDPOINT)) return void answer(response);
    if (!gzipped.has(path)) return void response.writeHead(404).end();
    const headers = { 'content-type': `${TYPES[extname(path)]}; charset=utf-8`, 'content-encoding': 'gzip' };
    response.writeHead(200, headers).end(gzipped.get(path));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(server, { origin: `http://127.0.0.1:${server.address().port}` });
}
