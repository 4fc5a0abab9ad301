import { css, html } from 'lit';
import type { NotDonePart } from '../../agent/not-done.js';
import { reveal } from '../calls/invisible.js';
import { titleView } from '../calls/title.js';
import type { Ui } from '../context.js';
import { adopt, ALERT, icon } from '../controls.js';
import { enCalls } from '../texts/en-calls.js';

const styles = css`
  .not-done {
    display: flex;
    gap: 0.6em;
    margin: 0.6em 0 0.2em;
    padding: 0.6em 0.8em;
    border-radius: calc(var(--_radius) * 0.6);
    background: color-mix(in srgb, var(--_danger) 8%, var(--_bg));
    font-size: 0.93em;
  }
  .not-done > .icon {
    margin-top: 0.1em;
    color: var(--_danger);
  }
  .not-done strong {
    font-weight: 600;
  }
  .not-done > div {
    min-width: 0;
  }
  .not-done small {
    display: block;
    overflow: hidden;
    color: var(--_muted);
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .not-done ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
`;

/** Under an answer: the actions that were tried and did not happen. */
export function partView(ui: Ui, { actions }: NotDonePart) {
  const t = { ...enCalls, ...ui.t };
  adopt(ui.root, styles);
  return html`<div class="not-done" part="not-done" role="status">
    ${icon(ALERT)}
    <div>
      <strong>${t.notDone}</strong>
      <ul>${actions.map((action) => html`<li>${titleView(action)} · ${t[`call.${action.status}`]}${action.detail && html`<small><bdi>${reveal(action.detail)}</bdi></small>`}</li>`)}</ul>
    </div>
  </div>`;
}
