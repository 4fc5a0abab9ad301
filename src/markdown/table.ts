import type { Tokens } from 'marked';
import { element, type VNode } from './tree.js';

const CELL = /((?:\\.|`[^`]*`|[^|])*)\|?/g;

/** marked drops the cells past the header's count. Here a `|` in code ends no cell, and the rest join the last. */
function textsOf(cells: Tokens.TableCell[], source: string): string[] {
  const row = source.trim().replace(/^\||\|$/g, '');
  if (row.split(/(?<!\\)\|/).length <= cells.length) return cells.map(({ text }) => text);
  const texts = Array.from(row.matchAll(CELL), (match) => match[1]!.trim().replaceAll('\\|', '|'));
  const surplus = texts.splice(cells.length - 1).filter(Boolean);
  return [...texts, surplus.join(' | ')];
}

export function table({ header, rows, align, raw }: Tokens.Table, line: number): VNode {
  const sources = raw.split('\n');
  const toCell = (tag: string, text: string, column: number) => ({
    ...element(tag, { scope: tag === 'th' ? 'col' : undefined, align: align[column] }),
    // A cell has no other way to break a line.
    text: text.replace(/(`[^`]*`)|<br ?\/?>/gi, (_, code = '\n') => code as string),
  });
  const body = rows.map((cells, index) => ({
    ...element(
      'tr',
      {},
      textsOf(cells, sources[index + 2]!).map((text, column) => toCell('td', text, column)),
    ),
    line: line + 2 + index,
  }));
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
