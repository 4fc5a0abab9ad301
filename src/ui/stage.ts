import { html, nothing, render } from 'lit';
import { bidiText, dirOf } from './bidi.js';
import type { Ui } from './context.js';
import type { PanelState } from './contract.js';
import { element, icon, SPARK } from './controls.js';
import type { createLog } from './log.js';

export const loadLog = () => import('./log.js');

function emptyView(ui: Ui) {
  const { suggestions, dir } = ui.state;
  const greeting = ui.state.greeting || ui.t.greeting;
  return html`<div class="empty" part="empty">
    <slot name="greeting"><span class="mark">${icon(SPARK)}</span><p part="greeting" dir=${dirOf(greeting, dir)}>${bidiText(greeting, dir)}</p></slot>
    ${suggestions.map((text) => html`<button part="suggestion" dir=${dirOf(text, dir)} @click=${() => ui.draft.send(text)}>${bidiText(text, dir)}</button>`)}
  </div>`;
}

/** A visitor who sends before the log's code has come sees that the message is on its way. */
const standInView = (ui: Ui) =>
  ui.state.turn
    ? html`<p dir="auto">${ui.state.messages.findLast(({ role }) => role === 'user')?.content}</p>
        <p class="note" role="status">${ui.state.status === 'streaming' ? ui.t.working : ''}</p>`
    : nothing;

/** The scrolling middle of the panel. It greets at once, and the code that draws messages loads while the visitor types. */
export function createStage(ui: Ui) {
  const stage = element('stage');
  const scroller = stage.appendChild(element('log'));
  const welcome = scroller.appendChild(element('welcome'));
  let log: ReturnType<typeof createLog> | undefined;

  scroller.part.add('log');
  scroller.role = 'group';
  scroller.tabIndex = 0;

  /** Unless `all` is set, only `messages` has changed. */
  function draw(all: boolean) {
    log ??= ui.need(loadLog)?.createLog(ui, stage, scroller);
    const hasMessages = ui.state.messages.length > 0;
    const isLogShown = hasMessages && !!log;
    if (all || !isLogShown || !welcome.hidden) {
      scroller.ariaLabel = ui.t.conversation;
      welcome.hidden = isLogShown;
      render(isLogShown ? nothing : hasMessages ? standInView(ui) : emptyView(ui), welcome);
    }
    log?.draw(all);
  }

  return {
    element: stage,
    draw,
    toEnd: () => log?.toEnd(),
    tellNews: (before: PanelState) => log?.tellNews(before),
  };
}
