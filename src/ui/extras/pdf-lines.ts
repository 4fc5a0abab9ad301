import { directionOf } from '../../markdown/direction.js';

/** A piece of a page's text, as PDF.js gives it. */
export interface TextItem {
  str: string;
  hasEOL: boolean;
  /** The fifth number is its distance from the left. */
  transform: number[];
}

const ARABIC_GLYPH_FORMS = /[\ufb50-\ufdff\ufe70-\ufefc]/g;
/** Words and numbers that run left to right inside a right-to-left line, with what joins them. */
const LTR_RUN =
  /[\p{sc=Latin}\p{Nd}](?:(?:[\p{sc=Latin}\p{Nd}.,:/@_%-]| (?=\p{sc=Latin}))*[\p{sc=Latin}\p{Nd}])?/gu;

/** Browsers print right-to-left text from left to right, a letter or so at a time, which would read backwards. */
function inReadingOrder(items: TextItem[]): string {
  const pieces = items.map(({ str }) => str);
  const text = pieces.join('');
  const goesRight = items.length > 1 && items[0]!.transform[4]! < items.at(-1)!.transform[4]!;
  if (!goesRight || directionOf(text, 'rtl') !== 'rtl') return text;
  // Each piece is in reading order by itself, and so is a left-to-right run across pieces.
  const runs = [...text.matchAll(LTR_RUN)];
  let offset = 0;
  const groups: string[] = [];
  for (const piece of pieces) {
    const continuesRun = runs.some(({ index, 0: run }) => index < offset && offset < index + run.length);
    groups.push(continuesRun ? groups.pop() + piece : piece);
    offset += piece.length;
  }
  return groups.reverse().join('');
}

/** A page's text, line by line. A glyph that stands for no known character becomes U+FFFD. */
export function pageText(items: TextItem[]): string {
  const lines: TextItem[][] = [[]];
  for (const item of items) {
    if (item.str) lines.at(-1)!.push(item);
    if (item.hasEOL) lines.push([]);
  }
  return lines
    .map(inReadingOrder)
    .join('\n')
    .replace(ARABIC_GLYPH_FORMS, (form) => form.normalize('NFKC'))
    .replaceAll('\0', '\ufffd')
    .trim();
}
