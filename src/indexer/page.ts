/** Reduces a page to what is worth searching. Private regions go first, so nothing later can see them. */
import { defaultTreeAdapter as tree, serialize } from 'parse5';
import {
  attribute,
  childrenOf,
  descendantsOf,
  parseHtml,
  removeAll,
  setAttribute,
  textOf,
  type Element,
} from './html.js';

export interface Content {
  title: string;
  language: string;
  html: string;
}

export interface ParsedPage {
  /** Absent if the page has no text, or asks not to be indexed. */
  content?: Content;
  /** These three are as the page wrote them. */
  links: string[];
  base?: string;
  canonical?: string;
}

/** A page to index. `path` starts with a slash. */
export type SitePage = Content & { path: string };

const NOT_CONTENT = /^(?:script|style|template|noscript|iframe|svg|nav|dialog|select|textarea|webmcp-chat)$/;
const NOT_CONTENT_ROLE = /^(?:navigation|search|banner|contentinfo)$/;
const HEADING = /^h[1-6]$/;
/** Pagefind would join the last word of each to the first word of the next. */
const CELL = /^(?:dt|dd|td|th|summary|figcaption|caption)$/;
/** A table of contents or an archive repeats other pages. Past this share of links or teasers, a page ranks low. */
const LISTING_SHARE = 0.6;

/** A misspelt mark counts as private. */
const isPrivate = (element: Element) =>
  (attribute(element, 'data-webmcp-chat') ?? 'trusted').trim().toLowerCase() !== 'trusted';

const hasWord = (element: Element | undefined, name: string, word: string) =>
  !!attribute(element, name)
    ?.toLowerCase()
    .split(/[\s,]+/)
    .includes(word);

const isLink = (element: Element) => element.tagName === 'a' && attribute(element, 'href') !== undefined;

/** The "¶" or "#" beside a heading. */
const isPermalink = (element: Element) =>
  !!attribute(element, 'href')?.startsWith('#') && !/[\p{L}\p{N}]/u.test(textOf(element));

/** An article or list item whose heading links to another page. */
function isTeaser(element: Element) {
  if (element.tagName !== 'article' && element.tagName !== 'li') return false;
  const heading = descendantsOf(element).find(({ tagName }) => HEADING.test(tagName));
  return !!heading && descendantsOf(heading).some((inner) => /^[^#]/.test(attribute(inner, 'href') ?? ''));
}

const isNotContent = (element: Element) =>
  NOT_CONTENT.test(element.tagName) ||
  NOT_CONTENT_ROLE.test(attribute(element, 'role') ?? '') ||
  attribute(element, 'data-pagefind-ignore') !== undefined ||
  (attribute(element, 'hidden') ?? 'until-found') !== 'until-found' ||
  isPermalink(element);

export function parsePage(bytes: Uint8Array, charset?: string, robotsHeader = ''): ParsedPage {
  const root = parseHtml(bytes, charset);
  if (isPrivate(root)) return { links: [] };
  removeAll(root, isPrivate);

  const elements = descendantsOf(root);
  const named = (tag: string) => elements.filter(({ tagName }) => tagName === tag);
  const robots = named('meta')
    .filter((meta) => hasWord(meta, 'name', 'robots'))
    .map((meta) => attribute(meta, 'content'));
  const rules = [robotsHeader, ...robots]
    .join()
    .toLowerCase()
    .split(',')
    .map((rule) => rule.trim());
  // In `max-image-preview: none`, the word means something else.
  const robotsSay = (word: string) =>
    rules.some((rule) => rule === 'none' || rule.split(/[\s:]+/).includes(word));
  const isFollowed = (link: Element) =>
    isLink(link) && !hasWord(link, 'rel', 'nofollow') && !hasWord(link, 'rel', 'ugc');
  const canonical = named('link').find((link) => hasWord(link, 'rel', 'canonical'));
  return {
    links: robotsSay('nofollow') ? [] : elements.filter(isFollowed).map((link) => attribute(link, 'href')!),
    base: attribute(named('base')[0], 'href'),
    canonical: attribute(canonical, 'href'),
    content: robotsSay('noindex') ? undefined : contentOf(root),
  };
}

function contentOf(root: Element): Content | undefined {
  removeAll(root, isNotContent);
  const all = descendantsOf(root);
  const main =
    all.find((element) => element.tagName === 'main' || attribute(element, 'role') === 'main') ??
    all.find(({ tagName }) => tagName === 'body');
  const text = textOf(main);
  if (!main || !text) return undefined;

  const inside = descendantsOf(main);
  for (const element of inside) {
    if (CELL.test(element.tagName)) tree.insertText(element, ' ');
    if (HEADING.test(element.tagName)) giveId(element);
    // Pagefind skips forms, and some sites wrap a whole page or a product's description in one.
    if (element.tagName === 'form') element.tagName = 'div';
    // On one page, this would make Pagefind drop all the others.
    element.attrs = element.attrs.filter(({ name }) => name !== 'data-pagefind-body');
  }
  const isMostly = (parts: Element[]) =>
    parts.length > 1 && parts.map(textOf).join('').length > text.length * LISTING_SHARE;
  const isListing = isMostly(inside.filter(isLink)) || isMostly(inside.filter(isTeaser));
  const weight = isListing ? ' data-pagefind-weight="0.1"' : '';
  return {
    title:
      textOf(inside.find(({ tagName }) => tagName === 'h1')) ||
      textOf(all.find(({ tagName }) => tagName === 'title')),
    language: attribute(root, 'lang') ?? '',
    html: `<div${weight}>${serialize(main)}</div>`,
  };
}

/** Pagefind records only headings that have an id. Many sites put it on the section, or on an anchor inside. */
function giveId(heading: Element) {
  const parent = heading.parentNode as Element;
  const opensParent = () => childrenOf(parent).find((child) => textOf(child)) === heading;
  const id =
    attribute(heading, 'id') ??
    descendantsOf(heading)
      .map((inner) => attribute(inner, 'id') ?? attribute(inner, 'name'))
      .find(Boolean) ??
    (opensParent() ? attribute(parent, 'id') : undefined);
  if (id) setAttribute(heading, 'id', id);
}
