import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { createChatHandler } from '../../src/server/index.js';

export const KEY = 'sk-test-0123456789abcdefghij';
export const HELLO = { stream: true, messages: [{ role: 'user', content: 'Hello' }] };
export const TOOL = { type: 'function', function: { name: 'search', parameters: { type: 'object' } } };

export const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
export const usage = (prompt_tokens, completion_tokens) => ({
  choices: [],
  usage: { prompt_tokens, completion_tokens },
});
export const call = (id, more = {}) => ({
  id,
  type: 'function',
  function: { name: 'search', arguments: '{}' },
  ...more,
});
export const sse = (...events) =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('');
export const ANSWER = sse(delta({ content: 'Hi' }), delta({}, 'stop'), usage(10, 5), '[DONE]');

/** Stops the clock at a time until the test ends. Timers still run. */
export function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  onTestFinished(() => vi.useRealTimers());
}

/** Serves on loopback until the test ends, and gives the URL. */
export async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A scripted provider. `respond` is the text of a stream, or a function of the response and the request's body. */
export async function mockProvider(respond = ANSWER) {
  const requests = [];
  const url = await serve(async (request, response) => {
    const seen = {
      url: request.url,
      headers: request.headers,
      body: await json(request),
      response,
      closed: false,
    };
    requests.push(seen);
    response.on('close', () => (seen.closed = true));
    response.setHeader('content-type', 'text/event-stream');
    if (typeof respond === 'string') response.end(respond);
    else respond(response, seen.body);
  });
  return { baseURL: `${url}/v1`, requests };
}

/** Begins a reply and leaves it open. */
export const hold = (response) => response.write(sse(delta({ content: 'Hi' })));

export const refuse =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));

export const post = (body = HELLO, init = {}) => ({
  method: 'POST',
  body: typeof body === 'string' ? body : JSON.stringify(body),
  ...init,
});

/** A relay in front of a scripted provider, with its log and its usage reports. */
export async function startRelay(options = {}, respond = ANSWER) {
  const { baseURL, requests } = await mockProvider(respond);
  const logs = [];
  const reports = [];
  const handler = createChatHandler({
    apiKey: KEY,
    model: 'owner-model',
    baseURL,
    log: (line) => logs.push(line),
    onUsage: (report) => reports.push(report),
    ...options,
  });
  const send = (body = HELLO, { address = '8.0.0.1', ...init } = {}) =>
    handler(new Request('https://shop.example/api/chat/chat/completions', post(body, init)), { address });
  /** Sends, and reads the reply to its end. */
  const ask = async (...args) => read(await send(...args));
  return { handler, send, ask, requests, logs, reports };
}

export async function read(response) {
  const { status, headers } = response;
  const text = await response.text();
  const events = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) =>
    data === '[DONE]' ? data : JSON.parse(data),
  );
  const error = text.startsWith('{') ? JSON.parse(text).error : events.at(-1)?.error;
  return { status, headers, text, events, error };
}
