import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export const MAKERS = 'HuggingFaceTB/SmolLM3-3B';

export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'webmcp-chat-model-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A stand-in for the hub on loopback, with files by repository and name. It refuses everything else. */
export async function startHub(repositories: Record<string, Record<string, Buffer>>) {
  const asked = new Set<string>();
  /** The first byte of each download. */
  const downloads: { file: string; start: number }[] = [];
  let hold: { after: number; released: Promise<unknown> } | undefined;

  const server = createServer(async (request, response) => {
    const [, repository, file] = /^\/(.+)\/resolve\/main\/([^?]+)/.exec(request.url) ?? [];
    if (repository) asked.add(repository);
    const body = repositories[repository]?.[file];
    if (!body) return response.writeHead(403).end();

    const range = /bytes=(\d+)-(\d*)/.exec(request.headers.range ?? '');
    const start = Number(range?.[1] ?? 0);
    const part = body.subarray(start, range?.[2] ? Number(range[2]) + 1 : undefined);
    response.writeHead(range ? 206 : 200, {
      'accept-ranges': 'bytes',
      'content-length': part.length,
      ...(range && { 'content-range': `bytes ${start}-${start + part.length - 1}/${body.length}` }),
    });
    if (request.method === 'HEAD') return response.end();
    downloads.push({ file, start });
    const free = hold && body.length > hold.after ? Math.max(0, hold.after - start) : part.length;
    response.write(part.subarray(0, free));
    if (free < part.length) await hold.released;
    response.end(part.subarray(free));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function close() {
    server.close();
    server.closeAllConnections();
  }
  onTestFinished(close);

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    downloads,
    close,
    dropConnections: () => server.closeAllConnections(),
    /** Sends no file past its first `bytes`, until the returned function is called. */
    stallAfter(bytes: number) {
      let release: (value?: unknown) => void;
      hold = { after: bytes, released: new Promise((resolve) => (release = resolve)) };
      return () => release();
    },
  };
}
