/** Turns pages into Pagefind's static files. */
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { IndexFile } from 'pagefind';
import { CliError } from '../shared/cli-error.js';
import type { SitePage } from './page.js';

/** Marks a folder as ours to empty. */
const MARKER = 'webmcp-chat.txt';
const SEARCH_BOX_FILES = /^pagefind-.*(?:ui|highlight)\./;
/** A question loads one chunk for each of its words, so they are smaller than Pagefind's default of 20,000. */
const CHUNK_SIZE = 3000;

/** Pagefind is a 13 MB program, so only those who index install it. */
async function loadPagefind() {
  process.env.PAGEFIND_UNSTABLE_INDEX_CHUNK_SIZE ??= `${CHUNK_SIZE}`;
  try {
    return await import('pagefind');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new CliError(
      'Indexing needs Pagefind. Install it beside webmcp-chat: npm install --save-dev pagefind',
    );
  }
}

function checked<Answer extends { errors: string[] }>(answer: Answer, subject: string): Answer {
  if (answer.errors.length) throw new CliError(`Pagefind failed on ${subject}: ${answer.errors.join(' ')}`);
  return answer;
}

const quoted = (text: string) => `"${text.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`;
const meta = (name: string, value: string) =>
  `<meta data-pagefind-meta="${name}[content]" content=${quoted(value)}>`;

/**
 * Replaces the index in `folder`, and returns the number of pages. With none, nothing is written.
 * `root` is the address that the pages' paths start from, relative to the index's own.
 */
export async function writeIndex(
  pages: AsyncIterable<SitePage>,
  folder: string,
  root: string,
): Promise<number> {
  const present = existsSync(folder) ? await readdir(folder) : [];
  if (present.length && !present.includes(MARKER))
    throw new CliError(
      `${folder} holds files that this command did not write. Name another folder with --out.`,
    );

  const pagefind = await loadPagefind();
  try {
    const index = checked(await pagefind.createIndex(), 'starting').index!;
    let count = 0;
    for await (const { path, title, language, html } of pages) {
      const head = meta('title', title) + meta('root', root);
      const content = `<html lang=${quoted(language)}><head>${head}</head><body>${html}</body></html>`;
      checked(await index.addHTMLFile({ url: path, content }), path);
      count++;
    }
    if (count) await replaceFolder(folder, checked(await index.getFiles(), 'the index').files);
    return count;
  } finally {
    await pagefind.close();
  }
}

/** Old files would keep text that has since been removed or made private. */
async function replaceFolder(folder: string, files: IndexFile[]) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, MARKER), '"webmcp-chat index" replaces everything in this folder.\n');
  for (const { path, content } of files) {
    if (SEARCH_BOX_FILES.test(path)) continue;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
}
