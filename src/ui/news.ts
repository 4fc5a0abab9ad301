import { isShown, type Ui } from './context.js';
import type { PanelState } from './contract.js';
import { newlyDroppedFiles } from './dropped-files.js';
import { holdUp } from './hold-up.js';
import { fill } from './texts/index.js';

/** The ids of replies that this change of state completed. Restored ones are not news. */
function completedReplies(before: PanelState, { messages, conversationId, turn }: PanelState): string[] {
  const isAdded = messages.length === before.messages.length + 1;
  if (before.conversationId !== conversationId || !(before.turn || turn || isAdded)) return [];
  const from = Math.max(0, before.messages.length - 1);
  const known = before.messages[from];
  const knownId = known?.role === 'assistant' && !known.unfinished && known.id;
  return messages
    .slice(from)
    .filter((message) => message.role === 'assistant' && !message.unfinished && message.id !== knownId)
    .map(({ id }) => id);
}

/** Tells the visitor what has happened since `before`. `textOf` gives a reply as it is read out. */
export function tellNews(ui: Ui, before: PanelState, textOf: (id: string) => string): void {
  const { state, t } = ui;
  const dropped = newlyDroppedFiles(before, state);
  if (dropped.length) ui.warn(fill(t.fileDropped, { name: dropped.join(', ') }, state.lang));
  if (!isShown(ui)) return;
  for (const id of completedReplies(before, state)) ui.announce(textOf(id));
  if (holdUp(state, t) !== holdUp(before, t)) ui.announce(holdUp(state, t));
}
