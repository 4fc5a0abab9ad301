import { unclosedMarks } from './incomplete.js';
import { MAX_MARKS, MAX_SEGMENT } from './limits.js';

const MIN_SEGMENT = 600;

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
    const segment = text.slice(
      0,
      text.length > MIN_SEGMENT ? segmentLength(text.slice(0, MAX_SEGMENT + 1), isCode) : undefined,
    );
    segments.push(segment);
    text = text.slice(segment.length);
  } while (text);
  return segments;
}

/** Prefers to cut at a line break, where it cannot be seen, then after a sentence, then at a space. */
function segmentLength(text: string, isCode?: boolean): number {
  const boundary = isCode ? /(\n)(?=[^])/g : /(?:(\n)|([.!?؟।] +|[。！？](?=[\p{L}\d]))| +)(?=\S)/gu;
  boundary.lastIndex = MIN_SEGMENT;
  // Text that is dense with marks is cut sooner, which keeps it under their limit.
  const crowded = isCode ? Infinity : prefixWithMarks(text, MAX_MARKS * 0.75);
  let skipped = 0;
  for (let match; (match = boundary.exec(text));) {
    const end = boundary.lastIndex;
    if (!match[1] && end < Math.min(crowded, MAX_SEGMENT * (match[2] ? 0.5 : 0.75))) continue;
    // A mark that stays open this long is most likely never closed.
    if (isCode || skipped++ > 20 || !unclosedMarks(text.slice(0, end)).length) return end;
  }
  return /[\udc00-\udfff]/.test(text[MAX_SEGMENT] ?? '') ? MAX_SEGMENT - 1 : MAX_SEGMENT;
}
