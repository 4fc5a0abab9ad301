import { html } from 'lit';
import { directionOf, hasRtl, splitAtNumbers, type Direction } from '../markdown/direction.js';

/** A longer text is laid out by the browser's own rules, which need no elements. */
const MAX_LENGTH = 10_000;

/** For a `dir` attribute. */
export const dirOf = (text: string, page: Direction): Direction =>
  directionOf(text.slice(0, MAX_LENGTH), page) ?? 'ltr';

/** Plain text in which each line runs in its own direction, and numbers left to right. `view` draws the pieces. */
export function bidiText(text: string, page: Direction, view = (piece: string): unknown => piece): unknown {
  if (text.length > MAX_LENGTH || !hasRtl(text)) return view(text);
  const pieceView = (piece: string, index: number) =>
    index % 2 ? html`<bdi class="number" dir="ltr">${piece}</bdi>` : view(piece);
  return text
    .split('\n')
    .map((line, index) => [
      index ? '\n' : '',
      html`<bdi dir=${dirOf(line, page)}>${splitAtNumbers(line).map(pieceView)}</bdi>`,
    ]);
}
