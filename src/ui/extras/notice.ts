import { html, nothing } from 'lit';
import type { Notice } from '../../chat/state.js';
import type { Ui } from '../context.js';
import { ALERT, CLOSE, icon, iconButton } from '../controls.js';
import { enExtras } from '../texts/en-extras.js';

const announced = new WeakMap<Ui, Notice>();

export function noticeView(ui: Ui, notice: Notice) {
  const text = { ...enExtras, ...ui.t }[`notice.${notice}`];
  if (announced.get(ui) !== notice) ui.announce(text);
  announced.set(ui, notice);
  return html`<div class="callout" part="notice">
    ${icon(ALERT)}
    <p>${text}</p>
    ${notice === 'no-endpoint' ? nothing : iconButton('dismiss', ui.t.close, CLOSE, () => ui.dispatch({ type: 'dismissNotice' }))}
  </div>`;
}
