/** Chooses the lines of a page that one result holds. Sizes are in characters. */
import type { Line } from './writer.js';

const PART = 6000;

export const sizeOf = (lines: Line[]): number => lines.reduce((sum, { text }) => sum + text.length + 1, 0);

/** The lines from `start` on that fit in `size`. */
export function take(lines: Line[], start: number, size: number): Line[] {
  let end = start;
  for (let used = 0; end < lines.length; end++) {
    used += lines[end]!.text.length + 1;
    if (used > size) break;
  }
  return lines.slice(start, end);
}

export function partsOf(lines: Line[]): Line[][] {
  const parts: Line[][] = [];
  for (let start = 0; start < lines.length; start += parts.at(-1)!.length)
    parts.push(take(lines, start, PART));
  return parts;
}

/** The index of the first item that passes a test which, once passed, holds for all later ones. */
export function firstWhere<Item>(items: Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const headingOf = (lines: Line[], index: number): Line | undefined =>
  lines.findLast((line, at) => at <= index && line.fragment !== undefined);

/** The lines from `start` on, under the heading of the section that they begin in. */
export function withHeading(lines: Line[], start: number, size: number): Line[] {
  const heading = headingOf(lines, start);
  return [...new Set([...(heading ? [heading] : []), ...take(lines, start, size)])];
}

/** The first of the lines that the visitor has not scrolled past. */
export function firstOnScreen(lines: Line[], page: Document): number {
  const isAhead = ({ element }: Line) => {
    let outer = element;
    while (outer.ownerDocument !== page && outer.ownerDocument.defaultView?.frameElement)
      outer = outer.ownerDocument.defaultView.frameElement;
    const { bottom, height } = outer.getBoundingClientRect();
    return bottom > 0 || !height;
  };
  return Math.min(firstWhere(lines, isAhead), lines.length - 1);
}

/** The first line in or after an element, or -1. */
export const firstFrom = (lines: Line[], target: Element): number =>
  lines.findIndex(({ element }) => {
    const position = target.compareDocumentPosition(element);
    return (
      !position ||
      (!!(position & Node.DOCUMENT_POSITION_FOLLOWING) && !(position & Node.DOCUMENT_POSITION_DISCONNECTED))
    );
  });
