import { html, nothing } from 'lit';
import type { Ui } from './context.js';
import { CLOSE, icon, iconButton, SPARK } from './controls.js';
import { launcherLabel } from './launcher.js';
import { attention } from './attention.js';

const NEW = 'M11 4H7a3 3 0 0 0-3 3v10a3 3 0 0 0 3 3h10a3 3 0 0 0 3-3v-4M10 14l1-4 7-7 3 3-7 7z';
const HISTORY = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 4v5l3 2';
const CODE = 'm8 7-5 5 5 5m8-10 5 5-5 5';

export type Page = 'chat' | 'threads' | 'inspector';

export function headerView(ui: Ui, page: Page, lowered: boolean, show: (page: Page) => void) {
  const { t, state } = ui;
  const toggle = (to: 'threads' | 'inspector', path: string) =>
    state[to] ? iconButton(to, t[to], path, () => show(page === to ? 'chat' : to), page === to) : nothing;
  const reset = () => {
    void ui.dispatch({ type: 'newChat' });
    show('chat');
  };
  // A lowered sheet shows nothing but this header.
  const needs = attention(state);
  const status = needs === 'page' ? t.checkForm : lowered && state.turn ? (needs ? t.raise : t.working) : '';
  return html`<div class="header" part="header">
    <slot name="avatar"><span class="mark">${icon(SPARK)}</span></slot>
    <div class="name" @click=${() => lowered && show(page)}><h2 part="heading"><bdi>${state.heading || launcherLabel(state)}</bdi></h2><p class="note" part="status">${status}</p></div>
    <slot name="header-actions"></slot>
    ${toggle('inspector', CODE)}${toggle('threads', HISTORY)}
    ${state.messages.length ? iconButton('new-chat', t.newChat, NEW, reset) : nothing}
    ${state.mode === 'inline' ? nothing : iconButton('close', t.close, CLOSE, () => ui.page.close())}
  </div>`;
}
