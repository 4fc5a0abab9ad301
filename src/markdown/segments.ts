import { unclosedMarks } from './incomplete.js';
import { MAX_MARKS, MAX_SEGMENT, MAX_URL } from './limits.js';
import { withoutOpenFormula } from './math.js';

const MIN_SEGMENT = 600;
const URL_START = /\]\(|https?:\/\/|www\./;

/** Whether inline Markdown is too long to lex. */
export const isTooLong = (text: string): boolean =>
  text.length > MAX_SEGMENT * 1.1 && (text.length >= MAX_SEGMENT + MAX_URL || !URL_START.test(text));

/** The length of the shortest prefix with `count` inline marks, or Infinity if the text has fewer. */
export function prefixWithMarks(text: string, count: number): number {
  const pieces = text.split(/[*_~[<`]/, count + 1);
  return pieces.length > count ? pieces.slice(0, count).join(' ').length + 1 : Infinity;
}

/**
 * Cuts long text into segments, each a block of its own, so that adding to the end lexes and lays out one segment.
 * A cut depends only on the text before it, so nothing moves between segments as more arrives.
 */
export function splitIntoSegments(text: string, isCode?: boolean): string[] {
  const segments: string[] = [];
  do {
    const segment = text.slice(0, text.length > MIN_SEGMENT ? segmentLength(text, isCode) : undefined);
    segments.push(segment);
    text = text.slice(segment.length);
  } while (text);
  return segments;
}

const isClosed = (text: string) => !unclosedMarks(text).length && withoutOpenFormula(text) === text;

/** Prefers to cut at a line break, where it cannot be seen, then after a sentence, then at a space. */
function segmentLength(whole: string, isCode?: boolean): number {
  const text = whole.slice(0, MAX_SEGMENT + 1);
  const boundary = isCode ? /(\n)(?=[^])/g : /(?:(\n)|([.!?؟।] +|[。！？](?=[\p{L}\d]))| +)(?=\S)/gu;
  boundary.lastIndex = MIN_SEGMENT;
  // Text that is dense with marks is cut sooner, which keeps it under their limit.
  const crowded = isCode ? Infinity : prefixWithMarks(text, MAX_MARKS * 0.75);
  let skipped = 0;
  for (let match; (match = boundary.exec(text));) {
    const end = boundary.lastIndex;
    if (!match[1] && end < Math.min(crowded, MAX_SEGMENT * (match[2] ? 0.5 : 0.75))) continue;
    // A mark that stays open this long is most likely never closed.
    if (isCode || skipped++ > 20 || isClosed(text.slice(0, end))) return end;
  }
  if (!isCode && URL_START.test(text.split(/\s/).at(-1)!)) {
    const rest = whole.slice(MAX_SEGMENT, MAX_SEGMENT + MAX_URL);
    // A link's title goes with it.
    return MAX_SEGMENT + /^\S*(?: "[^"\n]*"\)\S*)?\s?/.exec(rest)![0].length;
  }
  return /[\udc00-\udfff]/.test(text[MAX_SEGMENT] ?? '') ? MAX_SEGMENT - 1 : MAX_SEGMENT;
}
