import { css, html } from 'lit';
import type { ThreadSummary } from '../../chat/state.js';
import { downloadJson } from '../../shared/download.js';
import type { Ui } from '../context.js';
import { adopt, CLOSE, focus, iconButton, textButton } from '../controls.js';
import { enExtras } from '../texts/en-extras.js';
import { localeOf } from '../texts/index.js';

const DOWNLOAD = 'M12 4v11m-5-4 5 5 5-5M5 20h14';
const BIN = 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13';

const styles = css`
  .threads {
    margin: 0;
    padding: 8px;
  }
  .threads li {
    display: flex;
    align-items: center;
    margin-bottom: 2px;
    padding-inline-end: 6px;
    border-radius: calc(var(--_radius) * 0.6);
  }
  .threads li:has([aria-current='true']),
  .threads li:hover {
    background: var(--_surface);
  }
  [part='thread'] {
    flex: 1;
    min-width: 0;
    padding: 8px 12px;
    border-radius: inherit;
    text-align: start;
  }
  [part='thread'] span {
    display: block;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [part='thread'] small {
    color: var(--_muted);
  }
  .button[part='confirm-delete'] {
    color: var(--_danger);
    font-size: 0.87em;
  }
  .page > .note {
    justify-content: center;
    padding: 3em 1em;
  }
`;

export function threadsView(ui: Ui, back: () => void) {
  const t = { ...enExtras, ...ui.t };
  const { dispatch, state } = ui;
  const dates = new Intl.DateTimeFormat(localeOf(state.lang), { dateStyle: 'medium', timeStyle: 'short' });

  async function download(id: string) {
    try {
      const json = await dispatch({ type: 'exportThread', id });
      if (typeof json === 'string') downloadJson(document, `chat-${id}.json`, json);
    } catch {
      back();
      ui.warn(t.exportFailed);
    }
  }

  function confirm(id: string | undefined) {
    ui.deleting = id;
    ui.redraw();
    focus(ui.root.querySelector(id ? '[part=keep-thread]' : '[part=threads]'));
  }

  function disarm(event: KeyboardEvent) {
    if (event.key !== 'Escape' || !ui.deleting) return;
    event.preventDefault();
    confirm(undefined);
  }

  function threadView({ id, title, updatedAt }: ThreadSummary) {
    const name = title || t.newChat;
    const open = () => {
      void dispatch({ type: 'openThread', id });
      back();
    };
    const remove = () => {
      confirm(undefined);
      void dispatch({ type: 'deleteThread', id });
    };
    return html`<li>
      <button part="thread" aria-current=${id === state.conversationId} @click=${open}><span><bdi>${name}</bdi></span><small>${dates.format(updatedAt)}</small></button>
      ${
        ui.deleting === id
          ? html`${textButton('confirm-delete', t.delete, remove)}${iconButton('keep-thread', t.cancel, CLOSE, () => confirm(undefined))}`
          : html`${iconButton('export-thread', `${t.export}: ${name}`, DOWNLOAD, () => download(id))}${iconButton('delete-thread', `${t.delete}: ${name}`, BIN, () => confirm(id))}`
      }
    </li>`;
  }

  adopt(ui.root, styles);
  return state.threads?.length
    ? html`<ul class="threads" aria-label=${t.threads} @keydown=${disarm}>${state.threads.map(threadView)}</ul>`
    : html`<p class="note">${t.noThreads}</p>`;
}
