import { html } from 'lit';
import type { UserMessage } from '../agent/conversation.js';
import { hasActed } from '../agent/outcomes.js';
import type { Composed, Ui } from './context.js';
import { CLOSE, focus, iconButton } from './controls.js';

/** Puts a sent message in the composer. The draft that it displaces comes back afterwards. */
export function edit(ui: Ui, { id, content, attachments = [] }: UserMessage): void {
  const { draft } = ui;
  ui.voice?.stop();
  draft.editing?.end();
  const displaced = { text: draft.input.value, files: draft.attachments };
  const later = ui.state.messages.slice(ui.state.messages.findIndex((message) => message.id === id) + 1);
  const dropsLater = later.some(({ role }) => role === 'user') && !hasActed(later);

  function end(changed?: Composed) {
    draft.editing = undefined;
    draft.attachments = displaced.files;
    draft.setText(displaced.text);
    if (changed)
      void ui.dispatch({ type: 'edit', messageId: id, text: changed.text, attachments: changed.files });
  }

  draft.editing = {
    original: attachments,
    displaced,
    end,
    view: () =>
      html`<p class="note">${dropsLater ? ui.t.editDrops : ui.t.edit}${iconButton('cancel-edit', ui.t.cancel, CLOSE, () => end())}</p>`,
  };
  draft.attachments = [...attachments];
  draft.setText(content);
  focus(draft.input);
}
