// A loopback server for the pages, the widgets' files and a scripted Chat Completions stream.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join, relative, sep } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { BACKEND_STREAMS } from './backend-streams.js';
import { answers, END, paceOf, times } from './corpus.js';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript; charset=utf-8',
};
const DELTA_LENGTH = 4;

/** The files below `folder`, by URL path. */
export const filesIn = (folder, prefix) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [prefix + relative(folder, path).replaceAll(sep, '/'), readFileSync(path)]);

/**
 * The visitor's message is the script: `answer:NAME` streams that answer, and `call:TOOL:COUNT` calls a tool
 * that many times and then answers briefly. Emits `file`, `streamed`, and `gap` with the milliseconds from
 * the last byte of a call to the next request.
 */
export async function serve(files) {
  let calls = 0;
  let calledAt = 0;

  async function streamAnswer(response, send, name) {
    const text = answers[name];
    // A fixed schedule: a slow client does not slow the model down.
    for (let at = 0, due = performance.now(); at < text.length; at += DELTA_LENGTH, due += paceOf(name)) {
      if (due > performance.now()) await sleep(due - performance.now());
      if (response.destroyed) return;
      send({ content: text.slice(at, at + DELTA_LENGTH) });
    }
  }

  async function streamCalls(send, name, count) {
    const toCall = (index) => ({
      index,
      id: `call_${++calls}`,
      type: 'function',
      function: { name, arguments: JSON.stringify({ id: calls }) },
    });
    for (const call of times(count, toCall)) send({ tool_calls: [call] });
    // The client has read the call by the time that its last byte goes.
    await sleep(20);
  }

  async function complete(request, response, { searchParams }) {
    const arrivedAt = performance.now();
    const last = (await json(request)).messages.at(-1);
    const [, kind, name, count = 1] =
      JSON.stringify(last.content).match(/(answer|call):(\w+)(?::(\d+))?/) ?? [];
    if (last.role !== 'tool' && !kind) return response.writeHead(400).end('The message is not a script.');

    const send = (delta, reason = null) => {
      const choices = [{ index: 0, delta, finish_reason: reason }];
      const chunk = { id: 'bench', object: 'chat.completion.chunk', created: 0, model: 'bench', choices };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    };
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    send({ role: 'assistant', content: '' });
    if (last.role === 'tool') {
      server.emit('gap', arrivedAt - calledAt);
      send({ content: `The tool has answered. ${END}` });
    } else if (kind === 'call') await streamCalls(send, name, Number(count));
    else await streamAnswer(response, send, name);

    send({}, kind === 'call' ? 'tool_calls' : 'stop');
    response.write('data: [DONE]\n\n');
    // A peer that drops deltas when the connection closes asks to hold it.
    if (!searchParams.has('hold')) response.end();
    if (kind === 'call') calledAt = performance.now();
    else server.emit('streamed');
  }

  async function answerAsBackend(request, response, { before, delta, after }) {
    const [, name] = JSON.stringify((await json(request)).messages.at(-1)).match(/answer:(\w+)/);
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
    response.write(before);
    await streamAnswer(response, ({ content }) => response.write(delta(content)), name);
    response.end(after);
    server.emit('streamed');
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url, server.origin);
    if (url.pathname === '/v1/chat/completions') return void complete(request, response, url);
    const backend = BACKEND_STREAMS.get(url.pathname.slice(1));
    if (backend) return void answerAsBackend(request, response, backend);
    const file = files.get(url.pathname);
    if (!file) return void response.writeHead(404).end();
    server.emit('file', url.pathname, file);
    const type = TYPES[extname(url.pathname)];
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(file), server.latency);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return Object.assign(server, {
    files,
    latency: 0,
    origin: `http://127.0.0.1:${port}`,
    otherOrigin: `http://localhost:${port}`,
  });
}
