/** Works out where a model's `link` leads, and whether the site itself offers it. This runs in the visitor's page. */
import { readOutline, targetOf } from '../read/walk.js';
import { linkKey, type Link } from '../read/writer.js';
import { addressActs, clickActs, isByStrangers, isFile, textActs } from './acting.js';

export interface Destination {
  url: URL;
  link?: Link;
  /** `section` is a place on this page. `outside` is a file or another site, which the chat cannot follow into. */
  kind: 'page' | 'section' | 'outside';
  /** The site offers this very address, and opening it only shows a page. */
  isPlain: boolean;
}

const LOOKS_LIKE_ADDRESS = /^(?:[a-z][a-z\d+.-]*:\S|[/#?]|\.\.?\/|\S+\.(?:html?|php)\b|[^\s/]+\/\S*$)/i;

const withoutFragment = ({ href }: URL) => href.replace(/#.*/, '');
const isOrdinary = (link: Link) => !clickActs(link) && !isByStrangers(link);

/** `written` is a link's text, an address, or both as `[text](address)`. `indexed` are addresses that tools returned. */
export async function findDestination(
  page: Document,
  written: string,
  indexed: string[],
  signal: AbortSignal,
): Promise<Destination | undefined> {
  const { links } = await readOutline(page, signal);
  const [, text = written, given] = /^\[(.*)\](?:\((.*)\))?$/s.exec(written) ?? [];
  const named = links.filter((link) => linkKey(link.text) === linkKey(text));
  const address = given ?? named[0]?.url.href ?? (LOOKS_LIKE_ADDRESS.test(text) ? text : undefined);
  if (address === undefined || !URL.canParse(address, page.URL)) return undefined;
  const url = new URL(address, page.URL);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;

  const same = links.filter((link) => link.url.href === url.href);
  const link = named.find((each) => each.url.href === url.href) ?? same.find(isOrdinary) ?? same[0];
  const here = new URL(page.URL);
  const isHere =
    url.href === here.href || (withoutFragment(url) === withoutFragment(here) && !!targetOf(page, url.hash));
  if (isHere && !(link && clickActs(link))) return { url, kind: 'section', isPlain: true };
  if (url.origin !== here.origin || isFile(url)) return { url, link, kind: 'outside', isPlain: false };

  const offered = [
    ...links.filter(isOrdinary).map((each) => each.url),
    ...indexed.map((each) => new URL(each, here)),
  ];
  const isOffered = link
    ? isOrdinary(link)
    : offered.some((each) => [each.href, withoutFragment(each)].includes(url.href));
  return { url, link, kind: 'page', isPlain: isOffered && !addressActs(url) && !same.some(textActs) };
}
