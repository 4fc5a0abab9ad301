import type { Tokens } from 'marked';
import { MAX_PADDING } from './limits.js';
import { maskFormulas } from './math.js';
import { element, type VNode } from './tree.js';

const CELL = /((?:\\.|`[^`]*`|[^|])*)\|?/g;

function countCells(row: string): number {
  let count = 1;
  for (let at = row.indexOf('|'); at >= 0; at = row.indexOf('|', at + 1)) if (row[at - 1] !== '\\') count++;
  return count;
}

/** The texts of a row's cells, which are marked's unless the row has far too few or too many. */
function textsOf(cells: Tokens.TableCell[], source: string): string[] {
  const row = source.trim().replace(/^\||\|$/g, '');
  const written = countCells(row);
  if (written <= cells.length) {
    const filled = Math.max(written, cells.findLastIndex(({ text }) => text) + 1);
    return cells.slice(0, filled + MAX_PADDING).map(({ text }) => text);
  }
  // marked drops the cells past the header's count. Here a `|` in code or maths ends no cell, and the rest join the last.
  const texts = Array.from(maskFormulas(row).matchAll(CELL), (match) =>
    match[1]!.trim().replaceAll('\\|', '|'),
  );
  const surplus = texts.splice(cells.length - 1).filter(Boolean);
  return [...texts, surplus.join(' | ')];
}

/** The class that gives a cell its least width. Without one it stays on one line. */
function widthOf(text: string): string | undefined {
  const { length } = text.replace(/\]\([^)]*\)?|[*`[]/g, '').replace(/[\u2e80-\ud7ff]/g, '  ');
  return length > 40 ? 'sentence' : length > 14 ? 'phrase' : undefined;
}

export function table({ header, rows, align, raw }: Tokens.Table, line: number): VNode {
  const sources = raw.split('\n');
  const toCell = (tag: string, text: string, column: number) => ({
    ...element(tag, { scope: tag === 'th' ? 'col' : undefined, align: align[column], class: widthOf(text) }),
    // A cell has no other way to break a line.
    text: text.replace(/(`[^`]*`)|<br ?\/?>/gi, (_, code = '\n') => code as string),
  });
  const body = rows.map((cells, index) => {
    const row = textsOf(cells, sources[index + 2]!).map((text, column) => toCell('td', text, column));
    if (row.length < header.length) row.at(-1)!.attributes.colspan = `${header.length - row.length + 1}`;
    return { ...element('tr', {}, row), line: line + 2 + index };
  });
  return element('div', { class: 'table', tabindex: '0', role: 'group' }, [
    element('table', {}, [
      element('thead', {}, [
        element(
          'tr',
          {},
          header.map(({ text }, column) => toCell('th', text, column)),
        ),
      ]),
      element('tbody', {}, body),
    ]),
  ]);
}
