/** Reads a running site as an anonymous visitor: its sitemap, then its links, within one origin. */
import { createHash } from 'node:crypto';
import robotsParser from 'robots-parser';
import { CliError } from '../shared/cli-error.js';
import { download, USER_AGENT } from './download.js';
import { parsePage, type SitePage } from './page.js';
import { sitemapEntries } from './sitemaps.js';

const PARALLEL = 4;
const MAX_REDIRECTS = 10;
const HTML = /html/i;
const NOT_A_PAGE = /\.(?:png|jpe?g|gif|webp|avif|svg|ico|pdf|zip|gz|mp[34]|webm|css|xml)$/i;

/** Where `url` leads within its origin, and what is there. */
async function follow(url: URL, wantedType?: RegExp) {
  let answer = await download(url, wantedType);
  for (let hops = 0; hops < MAX_REDIRECTS && answer.type === 'redirect'; hops++) {
    if (answer.to.origin !== url.origin) break;
    url = answer.to;
    answer = await download(url, wantedType);
  }
  return { url, answer };
}

async function firstPage(given: URL): Promise<URL> {
  const { url, answer } = await follow(given, HTML);
  if (answer.type === 'failed') throw new CliError(`${url.href} could not be read: ${answer.cause}.`);
  if (answer.type === 'unwanted') throw new CliError(`${url.href} is not an HTML page.`);
  if (answer.type === 'file') return url;
  throw new CliError(
    answer.to.origin === url.origin
      ? `${given.href} keeps redirecting.`
      : `${url.href} redirects to ${answer.to.href}. If that is your site, index that address.`,
  );
}

async function robotsOf(site: URL) {
  const address = new URL('/robots.txt', site);
  const { answer } = await follow(address);
  return robotsParser(address.href, answer.type === 'file' ? answer.bytes.toString() : '');
}

/** The pages in and under the folder of the given address. */
export async function* crawledPages(given: URL, maxPages: number): AsyncGenerator<SitePage> {
  const start = await firstPage(given);
  const scope = new URL('.', given.pathname.endsWith('/') ? given : start).href;
  const robots = await robotsOf(start);
  if (robots.isDisallowed(start.href, USER_AGENT))
    throw new CliError(`robots.txt forbids ${start.href}. Allow the user agent ${USER_AGENT} there.`);

  const known = new Set([start.href]);
  const queue = [start];
  let isCut = false;
  function enqueue(address: string, base: URL) {
    const url = URL.parse(address, base);
    if (!url) return;
    url.hash = '';
    if (known.has(url.href) || !url.href.startsWith(scope) || NOT_A_PAGE.test(url.pathname)) return;
    if (robots.isDisallowed(url.href, USER_AGENT)) return;
    if ((isCut = known.size >= maxPages)) return;
    known.add(url.href);
    queue.push(url);
  }
  const sitemaps = [...robots.getSitemaps(), 'sitemap.xml', '/sitemap.xml'];
  for await (const entry of sitemapEntries(
    sitemaps.map((address) => URL.parse(address, scope)?.href ?? ''),
    start,
  ))
    enqueue(entry, start);

  const seenContent = new Set<string>();
  while (queue.length) {
    const batch = queue.splice(0, PARALLEL);
    for (const [index, answer] of (await Promise.all(batch.map((url) => download(url, HTML)))).entries()) {
      const url = batch[index]!;
      if (answer.type === 'redirect') enqueue(answer.to.href, url);
      if (answer.type === 'failed' && !answer.missing) console.warn(`Left out ${url.href}: ${answer.cause}.`);
      if (answer.type !== 'file') continue;

      const { content, links, ...declared } = parsePage(answer.bytes, answer.charset, answer.robots);
      const base = URL.parse(declared.base ?? url, url) ?? url;
      const canonical = URL.parse(declared.canonical ?? url, base);
      // Sorting and filtering give one page endless addresses.
      if (url.search && canonical?.origin === url.origin && canonical.search !== url.search) {
        enqueue(canonical.href, url);
        continue;
      }
      for (const link of links) enqueue(link, base);
      if (!content) continue;
      const digest = createHash('sha256').update(content.html).digest('hex');
      if (!seenContent.has(digest)) yield { ...content, path: url.pathname + url.search };
      seenContent.add(digest);
    }
  }
  if (isCut) console.warn(`Stopped at ${maxPages} addresses, and the site has more. Raise --max-pages.`);
}
