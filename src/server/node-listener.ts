import { STATUS_CODES, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { Server, Socket } from 'node:net';
import { Readable } from 'node:stream';
import { createRequest, sendResponse } from '@remix-run/node-fetch-server';
import { routeOf } from './handler.js';
import type { ChatHandler } from './options.js';
import { sourceOf, type TextSource } from './stream-response.js';

const LINGER_MS = 5000;
/** Time to read the refusal, once no more of the upload is taken. */
const LAST_WORD_MS = 500;
const LINGER_BYTES = 8 * 1024 * 1024;
/** Each piece costs time, however small it is. */
const MIN_PIECE_BYTES = 1000;

type NodeRequest = IncomingMessage & { originalUrl?: string; body?: unknown };
export type NodeListener = (request: IncomingMessage, response: ServerResponse, next?: () => void) => void;

/** Adapts the relay to `node:http`, Express and Connect. As middleware, it leaves other paths to `next`. */
export function toNodeListener(handler: ChatHandler): NodeListener {
  return (request: NodeRequest, response, next) => {
    const url = request.originalUrl ?? request.url ?? '/';
    if (next && !routeOf(url.split('?')[0]!)) return next();
    request.url = url;
    response.once('finish', () => linger(request));
    answer(handler, request, response).catch((error: unknown) => fail(response, error));
  };
}

async function answer(handler: ChatHandler, request: NodeRequest, response: ServerResponse) {
  let fetchRequest;
  try {
    fetchRequest = createRequest(request.readableEnded ? replayed(request) : request, response);
  } catch {
    return refuse(response, 400);
  }
  let source: TextSource | undefined;
  let isClosed = response.destroyed;
  response.on('close', () => {
    isClosed = true;
    void source?.cancel();
  });
  const reply = await handler(fetchRequest, { address: peerAddress(request.socket), nodeRequest: request });
  if (isClosed) return reply.body?.cancel();
  source = sourceOf(reply);
  // Awaited, since a request's signal works only while the request itself is kept.
  if (!source) return await sendResponse(response, reply);
  // A reply's text goes straight to the socket, and `close` stands in for the request's signal.
  source.forgetRequest();
  const headers: OutgoingHttpHeaders = Object.fromEntries(reply.headers);
  if (headers['set-cookie']) headers['set-cookie'] = reply.headers.getSetCookie();
  // Until it is sent by itself, Node keeps the head as dozens of pieces of text.
  response.writeHead(reply.status, headers).flushHeaders();
  writeRest(source, response);
}

/** Not an async loop, which would keep its last text in memory while it waits for the next. */
function writeRest(source: TextSource, response: ServerResponse) {
  function write(text: string | undefined) {
    if (text === undefined) response.end();
    else if (response.write(text)) next();
    // After a hang-up there is no `drain`, and this wait is collected with the response.
    else response.once('drain', next);
  }
  const onError = (error: unknown) => fail(response, error);
  const next = () => void source.read().then(write).catch(onError);
  next();
}

function fail(response: ServerResponse, error: unknown) {
  if (response.destroyed) return;
  console.error(error);
  if (response.headersSent) response.destroy();
  else refuse(response, 500);
}

const refuse = (response: ServerResponse, status: number) =>
  void response.writeHead(status, { 'content-type': 'text/plain' }).end(STATUS_CODES[status]);

/** A Unix socket has no address, and its other end is as local as loopback. */
function peerAddress({ remoteAddress, server }: Socket & { server?: Server }): string | undefined {
  return remoteAddress ?? (typeof server?.address() === 'string' ? '127.0.0.1' : undefined);
}

/** Stands in for a request whose body a parser such as `express.json()` has taken. */
function replayed({
  body = '',
  headers,
  method,
  url,
  socket,
  httpVersionMajor,
}: NodeRequest): IncomingMessage {
  const bytes = Buffer.isBuffer(body)
    ? body
    : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
  const fields = { headers, method, url, socket, httpVersionMajor, complete: true };
  return Object.assign(Readable.from([bytes]), fields) as unknown as IncomingMessage;
}

/** Discards a little more of a refused upload before closing: a browser reads no reply while it is still sending. */
function linger(request: IncomingMessage) {
  if (request.complete) return void request.resume();
  const close = () => request.complete || request.socket.destroy();
  let bytes = 0;
  setTimeout(close, LINGER_MS).unref();
  request.on('data', (chunk: Buffer) => {
    bytes += Math.max(chunk.length, MIN_PIECE_BYTES);
    if (bytes <= LINGER_BYTES) return;
    request.pause();
    setTimeout(close, LAST_WORD_MS).unref();
  });
  request.resume();
}
