// Downloads that survive an interruption. @huggingface/hub starts a file again, and node-llama-cpp's
// downloader has no limit on a stalled connection.
import { createHash } from 'node:crypto';
import { createWriteStream, statSync } from 'node:fs';
import { mkdir, rename, truncate } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { requireSpace } from './cache.js';

const ANSWER_MS = 30_000;
/** Attempts in a row that bring no byte. */
const MAX_FAILURES = 3;
/** A compressed reply has neither the file's length nor its byte ranges. */
const UNCOMPRESSED = { 'accept-encoding': 'identity' };

const refusal = (message, cause) => Object.assign(new Error(message, { cause }), { code: 'refused' });
const sizeOnDisk = (path) => statSync(path, { throwIfNoEntry: false })?.size;
const sum = (items, sizeOf) => items.reduce((total, item) => total + sizeOf(item), 0);

export async function head(url, signal, redirect = 'follow') {
  const limit = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_MS)]);
  try {
    return await fetch(url, { method: 'HEAD', headers: UNCOMPRESSED, redirect, signal: limit });
  } catch (cause) {
    throw refusal(
      `${new URL(url).host} could not be reached (${cause.cause?.code ?? cause.message}).`,
      cause,
    );
  }
}

async function describeFile(url, folder, signal) {
  const { ok, status, headers } = await head(url, signal);
  if (!ok) throw refusal(`${new URL(url).host} answered ${status}.`);
  const size = Number(headers.get('content-length'));
  if (!size) throw refusal(`${url} has no length.`);
  const path = join(folder, basename(url));
  // Named for the file's version, so that halves of two versions are never joined.
  const version = createHash('sha256')
    .update(`${size} ${headers.get('etag')}`)
    .digest('hex');
  const partial = `${path}.${version.slice(0, 8)}.partial`;
  const isWhole = sizeOnDisk(path) === size;
  return { url, path, partial, size, isWhole, done: isWhole ? size : (sizeOnDisk(partial) ?? 0) };
}

/** Adds the rest of the file to what is on disk. `fetch` itself ends a connection that is silent for five minutes. */
async function fetchRest(file, signal, onBytes) {
  const headers = { ...UNCOMPRESSED, range: `bytes=${file.done}-` };
  const response = await fetch(file.url, { headers, signal });
  if (!response.ok) throw new Error(`The answer was ${response.status}`);
  // A server that knows no ranges sends the whole file.
  if (response.status !== 206 && file.done > 0) await truncate(file.partial, (file.done = 0));
  async function* counting(chunks) {
    for await (const chunk of chunks) {
      file.done += chunk.length;
      onBytes();
      yield chunk;
    }
  }
  await pipeline(response.body, counting, createWriteStream(file.partial, { flags: 'a' }));
}

async function fetchFile(file, signal, onBytes) {
  for (let failures = 0, furthest = file.done; file.done !== file.size;) {
    const cause = await fetchRest(file, signal, onBytes).catch((error) => error);
    signal.throwIfAborted();
    if (cause?.code === 'ENOSPC') throw cause;
    file.done = sizeOnDisk(file.partial) ?? 0;
    if (file.done === file.size) break;
    failures = file.done > furthest ? 0 : failures + 1;
    furthest = Math.max(furthest, file.done);
    if (failures === MAX_FAILURES) {
      const why = cause?.message ?? 'It has the wrong length';
      throw refusal(
        `The download of ${basename(file.path)} broke off. ${why}. The next start resumes it.`,
        cause,
      );
    }
    await sleep(failures * 1000, undefined, { signal });
  }
  await rename(file.partial, file.path);
}

/**
 * Downloads `urls` into `folder`, from where an earlier run stopped, and gives their paths.
 * The disk must first have room for them, and for `extraShare` of their size beside them.
 */
export async function download(urls, { folder, extraShare = 0, signal, onProgress }) {
  const files = await Promise.all(urls.map((url) => describeFile(url, folder, signal)));
  const total = sum(files, (file) => file.size);
  const done = () => sum(files, (file) => file.done);
  await mkdir(folder, { recursive: true });
  await requireSpace(folder, total * (1 + extraShare) - done());

  const report = () => onProgress({ done: done(), total });
  report();
  for (const file of files) if (!file.isWhole) await fetchFile(file, signal, report);
  return files.map((file) => file.path);
}
