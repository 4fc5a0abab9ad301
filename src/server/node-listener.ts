import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Server, Socket } from 'node:net';
import { Readable } from 'node:stream';
import { createRequestListener } from '@remix-run/node-fetch-server';
import { routeOf } from './handler.js';
import type { ChatHandler } from './options.js';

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
    const context = { address: peerAddress(request.socket), nodeRequest: request };
    const listener = createRequestListener((fetchRequest) => handler(fetchRequest, context));
    listener(request.readableEnded ? replayed(request) : request, response);
  };
}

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
