import type { Part } from '../../agent/conversation.js';
import type { Ui } from '../context.js';

type View = { partView(ui: Ui, part: never, siblings: readonly Part[]): unknown };

/** Each kind of part, and the lazy module that draws it. */
const VIEWS = new Map<string, () => Promise<View>>([
  ['not-done', () => import('./not-done.js')],
  ['question', () => import('./question.js')],
  ['image', () => import('./image.js')],
  ['file', () => import('./file.js')],
  ['source', () => import('./source.js')],
]);

/** A part of an unknown kind is not drawn, and stays in its message. */
export const partsView = (ui: Ui, parts: readonly Part[] = []) =>
  parts.map((part) => {
    const load = VIEWS.get(part.type);
    return load && ui.need(load)?.partView(ui, part as never, parts);
  });

/** On a call's card. Its sources are listed under the answer instead. */
export const resultPartsView = (ui: Ui, parts: readonly Part[] = []) =>
  partsView(
    ui,
    parts.filter(({ type }) => type !== 'source'),
  );
