import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

export { runIndexer } from '../live/sites/front.js';

export const page = (body: string, lang = 'en') =>
  `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Shop</title><body>${body}</body></html>`;

/** A temporary folder with these files, which lasts for the test. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'search-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** An index as `pages` of a test site, under `prefix`. */
export const served = (folder: string, prefix = '/site-index') =>
  Object.fromEntries(
    filesIn(folder).map((file) => {
      const bytes = readFileSync(file);
      const answer = file.endsWith('.js') ? bytes.toString() : () => new Response(bytes);
      return [prefix + file.slice(folder.length), answer];
    }),
  );

const unzipped = (folder: string, name: RegExp) =>
  filesIn(folder)
    .filter((file) => name.test(file))
    .map((file) => gunzipSync(readFileSync(file)).toString());

/** Everything that a reader of the index could learn about the pages. */
export const allDataIn = (index: string) => unzipped(index, /\.pf_\w+$/).join('\n');

/** The indexed pages, by path. */
export const pagesIn = (index: string) =>
  Object.fromEntries(
    unzipped(index, /\.pf_fragment$/)
      .map((text) => JSON.parse(text.slice(text.indexOf('{'))))
      .map((fragment) => [fragment.url, fragment]),
  );
