// Node's `fetch` alone takes about twice the CPU of `node:http` for each chunk, and over three times the memory.
import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { createHeaders } from '@remix-run/node-fetch-server';
import { fetchTransport, type BodyReader, type Outgoing, type Transport } from './transport.js';

/** As in Node's `fetch`. */
const CONNECT_MS = 10_000;
const REDIRECTS = [301, 302, 303, 307, 308];
/** For a server that compresses although it was asked not to. */
const DECOMPRESSORS: Record<string, () => Transform> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};

export const nodeTransport: Transport = async (url, outgoing) => {
  const response = await send(url, outgoing);
  const status = response.statusCode!;
  if (REDIRECTS.includes(status)) {
    response.destroy();
    // `fetch` has the rules for these, such as which hosts may see the key.
    return fetchTransport()(url, outgoing);
  }
  const decompress = DECOMPRESSORS[response.headers['content-encoding'] ?? ''];
  const body = decompress ? pipeline(response, decompress(), () => {}) : response;
  return { status, headers: createHeaders(response), reader: new NodeReader(body) };
};

function send(url: string, { headers, body, signal }: Outgoing): Promise<IncomingMessage> {
  signal.throwIfAborted();
  const request = (url.startsWith('https:') ? https : http).request(url, {
    method: 'POST',
    headers: { 'accept-encoding': 'identity', ...Object.fromEntries(headers) },
  });
  signal.addEventListener('abort', () => request.destroy());
  limitConnecting(request);
  // As bytes, or the headers would be written in the body's encoding.
  request.end(Buffer.from(body));
  return new Promise((resolve, reject) => request.once('response', resolve).on('error', reject));
}

function limitConnecting(request: ClientRequest) {
  request.once('socket', (socket) => {
    if (!socket.connecting) return;
    const timer = setTimeout(() => request.destroy(new Error('The connection timed out.')), CONNECT_MS);
    const clear = () => {
      clearTimeout(timer);
      socket.off('close', clear);
    };
    socket.once(request.protocol === 'https:' ? 'secureConnect' : 'connect', clear).once('close', clear);
  });
}

/** Cheaper than a stream's own iterator. The stream is paused while a piece waits to be read. */
class NodeReader implements BodyReader {
  readonly #pieces: Uint8Array[] = [];
  #wake: (() => void) | undefined;

  constructor(private readonly body: Readable) {
    body.on('data', (piece: Buffer) => {
      if (this.#pieces.push(piece) > 1) body.pause();
      this.#wake?.();
    });
    const wake = () => this.#wake?.();
    body.on('error', wake).on('close', wake);
  }

  async read() {
    while (this.#pieces.length === 0 && !this.body.closed) {
      this.body.resume();
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    const value = this.#pieces.shift();
    if (!value && this.body.errored) throw this.body.errored;
    return { done: !value, value };
  }

  async cancel() {
    this.body.destroy();
  }
}
