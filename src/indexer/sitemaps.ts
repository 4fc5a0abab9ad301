import { gunzipSync } from 'node:zlib';
import { parseFragment } from 'parse5';
import { download } from './download.js';
import { textOf } from './html.js';
import { LIMITS } from './limits.js';

const LOCATION = /<loc>\s*(?:<!\[CDATA\[([^\]]*)|([^<]*))/g;

/** The addresses in the given sitemaps, and in those that they list. Sitemaps of other origins are not read. */
export async function* sitemapEntries(addresses: string[], site: URL): AsyncGenerator<string> {
  const sitemaps = new Set(addresses);
  let count = 0;
  for (const address of sitemaps) {
    const url = URL.parse(address, site);
    if (url?.origin !== site.origin) continue;
    if (++count > LIMITS.sitemaps)
      return console.warn(`Only the first ${LIMITS.sitemaps} sitemaps were read.`);
    const answer = await download(url);
    if (answer.type === 'redirect') sitemaps.add(answer.to.href);
    if (answer.type !== 'file') continue;

    const xml = unzipped(answer.bytes, url);
    const listsSitemaps = xml.includes('<sitemapindex');
    for (const [, literal, escaped] of xml.matchAll(LOCATION)) {
      const entry = literal ?? textOf(parseFragment(escaped!));
      if (listsSitemaps) sitemaps.add(entry);
      else yield entry;
    }
  }
}

function unzipped(bytes: Buffer, url: URL): string {
  if (bytes[0] !== 0x1f) return bytes.toString();
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.megabytes * 1e6 }).toString();
  } catch {
    console.warn(`Left out ${url.href}: it is damaged, or over ${LIMITS.megabytes} MB.`);
    return '';
  }
}
