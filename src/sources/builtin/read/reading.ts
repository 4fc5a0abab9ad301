/** The results that a model gets about a page. This runs in the visitor's page. */
import { pageLine } from '../../../agent/page-line.js';
import type { Result } from '../../../agent/source.js';
import { shorten } from '../../../shared/values.js';
import {
  firstFrom,
  firstOnScreen,
  firstWhere,
  headingOf,
  partsOf,
  sizeOf,
  take,
  withHeading,
} from './excerpts.js';
import { maskCards } from './secrets.js';
import { takeSelection } from './selection.js';
import { structuredData } from './structured-data.js';
import { MAX_PAGE, readOutline, targetOf, type Outline } from './walk.js';
import { addressOf, linkKey, type Line } from './writer.js';

/** In characters. A small model reads slowly, and what it did not ask for must cost it least. */
const SIZE = { screen: 1500, arrival: 3000, matches: 3000, menus: 500, selection: 2000 };
const MAX_LINKS = 5;

type Text = Pick<Line, 'text' | 'trusted'>;
const note = (text: string): Text => ({ text, trusted: true });

async function read(page: Document): Promise<Outline> {
  const outline = await readOutline(page);
  return { ...outline, lines: [...outline.lines, ...structuredData(page)] };
}

function resultOf(page: Document, { isCut }: Outline, texts: Text[], fragment = ''): Result {
  const url = new URL(page.URL);
  // A router's fragment is a part of the page's address.
  if (fragment || targetOf(page, url.hash)) url.hash = fragment;
  // A query can hold secrets, unless the site publishes it as the page's address.
  const canonical = page.querySelector<HTMLLinkElement>('link[rel=canonical]')?.href;
  const path = url.pathname + (canonical === url.origin + url.pathname + url.search ? url.search : '');
  const lines = [
    pageLine({ title: page.title, path }),
    ...texts.map(({ text }) => text),
    ...(isCut ? [`(Only the first ${MAX_PAGE} characters of this page can be read.)`] : []),
  ];
  return {
    type: 'result',
    failed: false,
    text: lines.join('\n').toWellFormed(),
    untrusted: texts.some(({ trusted }) => !trusted),
    parts: [{ type: 'source', url: url.href, title: page.title }],
  };
}

/** The page's content from one line on, with any open dialog before it and the start of the site's menus after it. */
function excerpt({ lines }: Outline, size: number, startOf: (main: Line[]) => number): Text[] {
  if (sizeOf(lines) <= size + SIZE.menus) return lines;
  const inArea = (area: Line['area']) => lines.filter((line) => line.area === area);
  const main = inArea('main');
  const count = partsOf(lines).length;
  const content = withHeading(main, sizeOf(main) <= size ? 0 : Math.max(startOf(main), 0), size);
  return [
    ...take(inArea('dialog'), 0, SIZE.screen),
    ...content,
    ...take(inArea('around'), 0, Math.max(SIZE.menus, size - sizeOf(content))),
    note(
      `(The page has more. Call read_page${count > 1 ? ` with a query, or with a part from 1 to ${count}` : ''}.)`,
    ),
  ];
}

/** Only text that the walk has read can be in it, so a selection never shows what is hidden or private. */
function selected({ texts }: Outline, range: Range | undefined): Text[] {
  if (!range) return [];
  const present = texts.filter(({ node }) => node.getRootNode() === range.startContainer.getRootNode());
  const start = firstWhere(present, ({ node }) => range.comparePoint(node, node.length) >= 0);
  const inside = present.slice(
    start,
    firstWhere(present, ({ node }) => range.comparePoint(node, 0) > 0),
  );
  const pieces = inside.map(({ node }) =>
    node.data.slice(
      node === range.startContainer ? range.startOffset : 0,
      node === range.endContainer ? range.endOffset : undefined,
    ),
  );
  const text = shorten(maskCards(pieces.join('').replace(/\s+/g, ' ').trim()), SIZE.selection);
  return text
    ? [{ text: `The visitor has selected: ${text}`, trusted: inside.every(({ trusted }) => trusted) }]
    : [];
}

/** What the visitor is looking at. */
export async function readScreen(page: Document): Promise<Result> {
  const range = takeSelection();
  const outline = await read(page);
  const shown = excerpt(outline, SIZE.screen, (main) => firstOnScreen(main, page));
  return resultOf(page, outline, [...shown, ...selected(outline, range)]);
}

function readSection(page: Document, outline: Outline, fragment: string): Result {
  const target = targetOf(page, fragment);
  const texts = excerpt(outline, SIZE.arrival, (main) => (target ? firstFrom(main, target) : 0));
  return resultOf(page, outline, texts, target && fragment);
}

/** A page that has just opened, from the section that its address names. */
export const readArrival = async (page: Document): Promise<Result> =>
  readSection(page, await read(page), page.location.hash);

export async function readPart(page: Document, part: number): Promise<Result> {
  const outline = await read(page);
  const parts = partsOf(outline.lines);
  if (!parts.length) return resultOf(page, outline, [note('(Nothing on this page can be read.)')]);
  const lines = parts[part - 1];
  if (!lines) return { type: 'result', failed: true, text: `The last part of this page is ${parts.length}.` };
  const heading = part > 1 ? headingOf(outline.lines, outline.lines.indexOf(lines[0]!)) : undefined;
  const more = part < parts.length ? ' For more, call read_page with a query or the next part.' : '';
  const position = parts.length > 1 ? [note(`(Part ${part} of ${parts.length}.${more})`)] : [];
  return resultOf(
    page,
    outline,
    [...new Set([...(heading ? [heading] : []), ...lines]), ...position],
    heading?.fragment,
  );
}

export async function readMatches(page: Document, query: string): Promise<Result> {
  const outline = await read(page);
  if (query.startsWith('#') && targetOf(page, query)) return readSection(page, outline, query);
  const addresses = outline.links
    .filter(({ text }) => linkKey(text) === linkKey(query))
    .slice(0, MAX_LINKS)
    .map(({ text, url, trusted }) => ({
      text: `[${text}]${addressOf(url, new URL(page.URL))}`,
      trusted,
    }));
  // The whole of a short page answers better than a guess at its words.
  if (sizeOf(outline.lines) <= SIZE.matches) return resultOf(page, outline, [...outline.lines, ...addresses]);

  const passages = await (await import('./find.js')).findPassages(outline.lines, query);
  const found = new Set(passages.flatMap(({ heading, lines }) => (heading ? [heading, ...lines] : lines)));
  const texts = found.size
    ? [...take([...found], 0, SIZE.matches), ...addresses, note('(These are the best matches on this page.)')]
    : [
        note(
          `(Nothing on this page matches. Try other words, or a part from 1 to ${partsOf(outline.lines).length}.)`,
        ),
      ];
  // Of several sections, only the model knows which one answers.
  const isOneSection = passages.every(({ heading }) => heading === passages[0]!.heading);
  return resultOf(page, outline, texts, isOneSection ? passages[0]?.heading?.fragment : '');
}
