// Debian's python3-doc as it is installed, with the tag and an index.
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { ANY_SITE, runIndexer, startFront, tagWith, withTag } from './front.js';

export const PYTHON_DOCS = '/usr/share/doc/python3/html';

/** Indexes a folder of HTML files and serves it. */
export async function startStaticSite(folder, attributes = ANY_SITE) {
  const index = await mkdtemp(join(tmpdir(), 'site-index-'));
  await runIndexer(folder, '--out', index);
  const assets = sirv(folder, { dev: true });
  const site = await startFront(index, async (request, response) => {
    const path = new URL(request.url, site.origin).pathname.replace(/\/$/, '/index.html');
    const file = join(folder, path);
    if (!path.endsWith('.html') || !existsSync(file)) return assets(request, response);
    const page = withTag(await readFile(file, 'utf8'), tagWith(attributes));
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  const { close } = site;
  return Object.assign(site, { index, close: () => close().then(() => rm(index, { recursive: true })) });
}

export async function startPythonDocs(attributes) {
  if (!existsSync(PYTHON_DOCS)) throw new Error('Install the Python docs first: apt-get install python3-doc');
  return startStaticSite(PYTHON_DOCS, attributes);
}
