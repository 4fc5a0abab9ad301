/** `webmcp-chat index`. */
import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { CliError } from '../shared/cli-error.js';
import { crawledPages } from './crawl.js';
import { folderPages } from './folder.js';
import { LIMITS } from './limits.js';
import { writeIndex } from './write-index.js';

const FOLDER_NAME = 'site-index';

const HELP = `Usage:
  webmcp-chat index <folder>   Index the HTML files of a built site.
  webmcp-chat index <url>      Index your running site, by its sitemap and links.

Options:
  -o, --out <folder>         Default: ${FOLDER_NAME} in the site's folder, or here for a URL
      --max-pages <number>   Default: ${LIMITS.pages}

It needs Pagefind: npm install --save-dev pagefind`;

export async function indexCommand(args: string[]): Promise<void> {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      out: { type: 'string', short: 'o' },
      'max-pages': { type: 'string', default: `${LIMITS.pages}` },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (flags.help) return console.log(HELP);
  const [site] = positionals;
  if (!site || positionals.length > 1)
    throw new CliError(
      'Name one folder or URL: webmcp-chat index dist, or webmcp-chat index https://example.com',
    );
  const maxPages = Number(flags['max-pages'].replace(/[,_](?=\d{3})/g, ''));
  if (!Number.isInteger(maxPages) || maxPages < 1)
    throw new CliError(`--max-pages must be a whole number above 0, not "${flags['max-pages']}".`);

  const { pages, out, root, address } = /^https?:/i.test(site)
    ? fromUrl(site, maxPages, flags.out)
    : fromFolder(site, maxPages, flags.out);
  const count = await writeIndex(pages, out, root);
  if (!count)
    throw new CliError(
      `${site} has no HTML page with text to index. Private and noindex pages are left out, and scripts are not run.`,
    );
  console.log(`Indexed ${count} ${count === 1 ? 'page' : 'pages'} into ${out}.`);
  console.log(
    `Publish it with your site, and give <webmcp-chat> its address, such as site-index="${address}".`,
  );
}

function fromUrl(site: string, maxPages: number, out = FOLDER_NAME) {
  const url = URL.parse(site);
  if (!url) throw new CliError(`"${site}" is not a valid URL.`);
  if (url.username || url.password)
    throw new CliError('The URL holds a login. Anyone can read an index, so only public pages are indexed.');
  return { pages: crawledPages(url, maxPages), out, root: '/', address: `/${FOLDER_NAME}/` };
}

function fromFolder(folder: string, maxPages: number, out = join(folder, FOLDER_NAME)) {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new CliError(
      `There is no folder "${folder}". A site's address must start with https:// or http://.`,
    );
  const names = relative(folder, out).split(sep);
  // An index inside the site finds the pages from its own address, so the site may be published under any path.
  const isInside = names[0] !== '..';
  return {
    pages: folderPages(folder, maxPages),
    out,
    root: isInside ? '../'.repeat(names.length) : '/',
    address: `/${isInside ? names.join('/') : FOLDER_NAME}/`,
  };
}
