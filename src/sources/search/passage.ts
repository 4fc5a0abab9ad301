/** Chooses the part of a page that best answers a query. Positions count words. */
import type { Fragment } from './pagefind.js';

/** Where one keyword is on the page, and what it is worth there. */
export interface Hit {
  keyword: string;
  score: number;
  words: number[];
}

export interface Passage {
  /** The section's anchor and heading. The top of the page has neither. */
  id?: string;
  heading?: string;
  text: string;
}

interface Section extends Pick<Passage, 'id' | 'heading'> {
  start: number;
  end: number;
}

/** Keywords count together when they are within this many words. A window starts at every half of it. */
const WINDOW = 80;
/** What a keyword in a section's heading is worth, in mentions. */
const HEADING_WEIGHT = 2;
const TITLE_WEIGHT = 0.3;
/** `dt` is an entry in a glossary, a reference or a list of questions. */
const STARTS_SECTION = /^(?:h[1-6]|dt|section|details)$/;

const fold = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();

/** The words, each with the space that follows it. */
function wordsOf({ raw_content: escaped }: Fragment): string[] {
  const text = escaped.replaceAll('&lt;', '<').replaceAll('&gt;', '>');
  return text.includes('\u200b')
    ? text.split('\u200b')
    : text.split(/[^\S\ufeff]+/).map((word) => `${word} `);
}

/** Without a function's parameters, or a permalink's sign. */
const headingOf = (text = '') =>
  text
    .replace(/(?<=\w)\(.*/s, '()')
    .replace(/[¶§]$/, '')
    .trim();

function sectionsOf({ anchors }: Fragment, length: number): Section[] {
  // Of a section and its heading, which start at the same word, the heading is later and wins.
  const starts = new Map<number, Pick<Section, 'id' | 'heading'>>([[0, {}]]);
  for (const { element, id, text, location } of anchors) {
    if (location && STARTS_SECTION.test(element)) starts.set(location, { id, heading: headingOf(text) });
  }
  return [...starts]
    .sort(([a], [b]) => a - b)
    .map(([start, anchor], index, all) => ({ ...anchor, start, end: all[index + 1]?.[0] ?? length }));
}

/** For a word that no page has, Pagefind settles for any word that it starts with, even one letter. Those go. */
function keywordsIn(words: string[], title: string, hits: Hit[]) {
  return hits.flatMap(({ keyword, score, words: positions }) => {
    const stem = fold(keyword).slice(0, Math.max(3, fold(keyword).length / 2));
    const found = new Set(positions.filter((at) => fold(words[at] ?? '').includes(stem)));
    const isInTitle = fold(title).includes(stem);
    // A word that is in the title, or all over the page, says little about where to look.
    const rarity = Math.log(2 + words.length / WINDOW / (found.size || 1));
    return found.size || isInTitle ? { found, weight: score * rarity * (isInTitle ? TITLE_WEIGHT : 1) } : [];
  });
}

function* windowsOf(sections: Section[]) {
  for (const section of sections) {
    const range = (start: number, length: number) =>
      Array.from({ length: Math.min(length, section.end - start) }, (_, offset) => start + offset);
    const heading = range(section.start, section.heading?.split(/\s+/).length ?? 0);
    for (let start = section.start; start < section.end; start += WINDOW / 2)
      yield { section, heading, positions: range(start, WINDOW) };
  }
}

export function bestPassage(fragment: Fragment, hits: Hit[], size: number): Passage | undefined {
  const words = wordsOf(fragment);
  const keywords = keywordsIn(words, fragment.meta.title ?? '', hits);
  if (!keywords.length) return undefined;

  const windows = Array.from(windowsOf(sectionsOf(fragment, words.length)), (window) => {
    const score = keywords.reduce((sum, { found, weight }) => {
      const inHeading = window.heading.some((at) => found.has(at)) ? HEADING_WEIGHT : 0;
      const mentions = inHeading + window.positions.filter((at) => found.has(at)).length;
      return sum + (weight * mentions) / (mentions + 1);
    }, 0);
    return { ...window, score };
  });
  const { section, positions } = windows.reduce((best, next) => (next.score > best.score ? next : best));
  const { id, heading, start, end } = section;
  const focus = positions.find((at) => keywords.some(({ found }) => found.has(at))) ?? start;
  // A short section may only introduce what follows it.
  const shown = words.slice(start, Math.max(end, start + WINDOW));
  return { id, heading, text: excerpt(shown, focus - start, size) };
}

/** About `size` characters around the word at `focus`, most of them after it. */
function excerpt(words: string[], focus: number, size: number): string {
  let [start, end, length] = [focus, focus, 0];
  const growBack = (limit: number) => {
    while (start > 0 && length < limit) length += words[--start]!.length;
  };
  growBack(size / 4);
  while (end < words.length && (length < size || end === focus)) length += words[end++]!.length;
  growBack(size);
  const text = words
    .slice(start, end)
    .join('')
    .trim()
    .slice(0, size * 2);
  return `${start ? '… ' : ''}${text.toWellFormed()}${end < words.length ? ' …' : ''}`;
}
