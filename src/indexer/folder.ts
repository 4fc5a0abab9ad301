import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { CliError } from '../shared/cli-error.js';
import { LIMITS } from './limits.js';
import { parsePage, type SitePage } from './page.js';

const SKIPPED = /^(?:\..*|node_modules|404\.html)$/;

/** Each HTML file under `folder`, as the names that lead to it. */
async function htmlFiles(folder: string, parents: string[] = []): Promise<string[][]> {
  const found: string[][][] = [];
  for (const entry of await readdir(join(folder, ...parents), { withFileTypes: true })) {
    const names = [...parents, entry.name];
    if (SKIPPED.test(entry.name)) continue;
    if (entry.isDirectory()) found.push(await htmlFiles(folder, names));
    else if (/\.html?$/i.test(entry.name)) found.push([names]);
  }
  return found.flat();
}

/** The pages of a built site. */
export async function* folderPages(folder: string, maxPages: number): AsyncGenerator<SitePage> {
  const files = await htmlFiles(folder);
  if (files.length > maxPages)
    throw new CliError(
      `${folder} has ${files.length} pages, and the limit is ${maxPages}. Raise --max-pages.`,
    );
  for (const names of files) {
    const file = join(folder, ...names);
    if ((await stat(file)).size > LIMITS.megabytes * 1e6) {
      console.warn(`Left out ${file}: it is over ${LIMITS.megabytes} MB.`);
      continue;
    }
    const { content } = parsePage(await readFile(file));
    const path = `/${names.map(encodeURIComponent).join('/')}`.replace(/\/index\.html$/, '/');
    if (content) yield { ...content, path };
  }
}
