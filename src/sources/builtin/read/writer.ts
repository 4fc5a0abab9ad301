/** Turns the pieces of text that the walk finds into lines. */
import { hasToken, maskCards } from './secrets.js';

/** `around` is the site's header, menus, sidebars and footer. */
export type Area = 'dialog' | 'main' | 'around';

export interface Place {
  element: Element;
  area: Area;
  trusted: boolean;
}

export interface Line extends Place {
  text: string;
  /** Set on a line that starts a section: its fragment with the `#`, or nothing if it has none. */
  fragment?: string;
}

export interface Link {
  text: string;
  url: URL;
  element: Element;
  trusted: boolean;
}

/** Longer lines are split, so that any line fits in a result. */
const MAX_LINE = 800;

export const linkKey = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** A link's address in brackets, as short as it can be. It never shows a token, the page's own query, or another site's. */
export function addressOf(url: URL, here: URL): string {
  if (hasToken(url)) return '';
  if (url.origin !== here.origin || url.pathname.startsWith('//'))
    return `(${url.href.replace(/\?.*/s, '')})`;
  return `(${url.pathname}${url.search === here.search ? '' : url.search}${url.hash})`;
}

export class Writer {
  readonly lines: Line[] = [];
  readonly links: Link[] = [];
  /** The characters so far, which also tells whether anything was written since an earlier moment. */
  size = 0;
  /** Goes before the next line: a list's bullet or a heading's level. */
  prefix = '';
  /** Makes the next line the start of a section. */
  fragment?: string;

  readonly #here: URL;
  /** The address that each link text stands for: that of the first link with this text. */
  readonly #addresses = new Map<string, string>();
  #pieces: string[] = [];
  #place?: Place;
  #trusted = true;
  #isPreformatted = false;
  #link?: Omit<Link, 'text' | 'trusted'> & { start: number };

  constructor(page: Document) {
    this.#here = new URL(page.URL);
  }

  get isInLine(): boolean {
    return !!this.#place;
  }

  write(text: string, place: Place, isPreformatted = false): void {
    this.#place ??= place;
    this.#trusted &&= place.trusted;
    this.#isPreformatted ||= isPreformatted;
    this.#pieces.push(isPreformatted ? text : text.replace(/\s+/g, ' '));
    this.size += text.length;
  }

  /** Adds what only separates or decorates text. It makes no line by itself. */
  punctuate(text: string): void {
    if (this.#place || text !== ' ') this.#pieces.push(text);
  }

  openLink(element: Element, url: URL): void {
    this.closeLink();
    this.#link = { element, url, start: this.#pieces.length };
  }

  /** A link is `[its text]`, with its address only if the text would not lead `open_link` to it. */
  closeLink(): void {
    if (!this.#link) return;
    const { element, url, start } = this.#link;
    this.#link = undefined;
    const written = this.#pieces.splice(start).join('');
    const text = maskCards(written.replace(/\s+/g, ' ').trim());
    this.links.push({ text, url, element, trusted: this.#trusted });
    if (!text) return void this.#pieces.push(written);
    const key = linkKey(text);
    if (!this.#addresses.has(key)) this.#addresses.set(key, url.href);
    const isKnown = url.origin === this.#here.origin && this.#addresses.get(key) === url.href;
    const address = isKnown || url.href.endsWith(text) ? '' : addressOf(url, this.#here);
    this.#pieces.push(
      `${/^\s/.test(written) ? ' ' : ''}[${text}]${address}${/\s/.test(written.at(-1)!) ? ' ' : ''}`,
    );
  }

  endLine(): void {
    // A link around several blocks, such as a product's card, is named by its first line.
    if (this.#link && this.#pieces.slice(this.#link.start).some((piece) => piece.trim())) this.closeLink();
    if (this.#place) this.#addLines(this.#place);
    if (this.#link) this.#link.start = 0;
    this.#pieces.length = 0;
    this.#place = undefined;
    this.#trusted = true;
    this.#isPreformatted = false;
  }

  #addLines({ element, area }: Place) {
    const joined = this.#pieces.join('');
    const body = this.#isPreformatted ? joined.trimEnd() : joined.replace(/ {2,}/g, ' ').trim();
    const text = this.prefix + maskCards(body) + (this.fragment ? ` (${this.fragment})` : '');
    for (let start = 0; start < text.length;) {
      const end = splitPoint(text, start);
      const piece = text.slice(start, end).trimEnd();
      this.lines.push({ text: piece, element, area, trusted: this.#trusted, fragment: this.fragment });
      this.fragment = undefined;
      start = end;
    }
    this.prefix = '';
  }
}

function splitPoint(text: string, start: number): number {
  if (text.length - start <= MAX_LINE) return text.length;
  const most = text.slice(start, start + MAX_LINE);
  const gaps = ['\n', '. ', ' '].map((gap) => most.lastIndexOf(gap) + gap.length);
  return start + (gaps.find((at) => at > MAX_LINE / 2) ?? most.replace(/[\ud800-\udbff]$/, '').length);
}
