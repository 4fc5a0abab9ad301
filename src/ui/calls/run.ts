import { html, nothing } from 'lit';
import type { ToolCall } from '../../agent/conversation.js';
import { questionOf } from '../../agent/question.js';
import type { Ui } from '../context.js';
import { adopt, DOWN, icon, textButton } from '../controls.js';
import { enCalls } from '../texts/en-calls.js';
import { fill } from '../texts/index.js';
import { BOLT, createCard, singleClick, type Card } from './card.js';
import { callStyles } from './styles.js';

const FOLD_FROM = 3;

const cardsByRow = new WeakMap<HTMLElement, Map<string, Card>>();
/** Cards whose fold the visitor has opened. */
const unfolded = new WeakSet<Card>();

/** Stretches of neighbouring cards that can fold, each under its first card. */
function foldsOf(cards: Card[]): Map<Card, Card[]> {
  const stretches: Card[][] = [[]];
  for (const card of cards)
    if (unfolded.has(card) || card.canFold()) stretches.at(-1)!.push(card);
    else stretches.push([]);
  return new Map(stretches.filter(({ length }) => length >= FOLD_FROM).map((fold) => [fold[0]!, fold]));
}

/** The calls of one row, in order. Finished neighbours fold into a line; whatever needs attention stays out. */
export function runView(ui: Ui, row: HTMLElement, all: ToolCall[], repaint: () => void) {
  // A question is shown as the next reply.
  const calls = all.filter((call) => !questionOf(call));
  const known = cardsByRow.get(row) ?? new Map<string, Card>();
  const asking = calls.find((call) => call.state === 'awaiting-approval' && call.batch);
  const batch = (asking?.state === 'awaiting-approval' && asking.batch) || [];
  const cards = calls.map((call) => {
    const card = known.get(call.id) ?? createCard(ui);
    known.set(call.id, card);
    card.draw(call, batch.includes(call.id));
    return card;
  });
  const folds = foldsOf(cards);
  const isOpen = (fold: Card[]) => fold.some((card) => unfolded.has(card));
  const hidden = new Set([...folds.values()].filter((fold) => !isOpen(fold)).flat());

  function foldView(fold: Card[] | undefined) {
    if (!fold) return nothing;
    const open = isOpen(fold);
    const toggle = () => {
      for (const card of fold) {
        unfolded[open ? 'delete' : 'add'](card);
        if (open) card.close();
      }
      repaint();
    };
    return html`<button class="head" part="tool-run" aria-expanded=${open} @click=${toggle}>
      ${icon(BOLT)}<span>${fill({ ...enCalls, ...ui.t }.steps, { count: fold.length }, ui.state.lang)}</span>
      <span class="names">${[...new Set(fold.map((card) => card.title()))].join(' · ')}</span>${icon(DOWN)}
    </button>`;
  }

  /** After the last call of the batch, so that the visitor has passed them all. */
  function approveAllView({ id }: ToolCall) {
    if (!asking || id !== batch.at(-1)) return nothing;
    const label = fill({ ...enCalls, ...ui.t }.approveAll, { count: batch.length + 1 }, ui.state.lang);
    return textButton(
      'approve-all',
      label,
      singleClick(() => ui.dispatch({ type: 'approveAll', callId: asking.id })),
    );
  }

  cardsByRow.set(row, known);
  adopt(ui.root, callStyles);
  for (const card of cards) card.element.hidden = hidden.has(card);
  return html`<div class="run">${cards.map((card, index) => html`${foldView(folds.get(card))}${card.element}${approveAllView(calls[index]!)}`)}</div>`;
}
