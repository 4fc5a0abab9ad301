import { html, nothing } from 'lit';
import type { UserMessage } from '../agent/conversation.js';
import type { Ui } from './context.js';
import { ALERT, CLOSE, focus, icon, iconButton, textButton } from './controls.js';
import { holdUp } from './hold-up.js';
import { userBubble } from './row.js';
import { fill } from './texts/index.js';

/** What follows the last message: the wait for a reply, a failure or a pause. */
export function turnView({ t, dispatch, state }: Ui, waiting: boolean) {
  const { turn, retry } = state;
  const resume = () => dispatch({ type: 'resume' });
  const callout = (part: string, detail: string, button?: unknown) =>
    html`<div class="callout" part=${part}>${icon(ALERT)}<p>${holdUp(state, t)}<small><bdi>${detail}</bdi></small></p>${button}</div>`;
  // A failure's own words are for the site's developers.
  if (turn?.state === 'failed')
    return callout(
      'error',
      state.inspector ? turn.failure.message.slice(0, 600) : '',
      textButton('retry', t.retry, resume),
    );
  if (turn?.state === 'paused') return callout('paused', '', textButton('continue', t.continue, resume));
  if (retry)
    return callout(
      'waiting',
      retry.at
        ? fill(t.retrying, { seconds: Math.max(1, Math.ceil((retry.at - Date.now()) / 1000)) }, state.lang)
        : '',
    );
  if (waiting)
    return html`<div class="dots" part="typing" role="img" aria-label=${t.working}><i></i><i></i><i></i></div>
      <div role="status"><p class="note slow" part="slow">${t.slow}</p></div>`;
  // Only a message that went to the model has a context.
  const last = state.messages.at(-1);
  const isUnanswered = last?.role === 'user' && last.context !== undefined && !turn;
  return isUnanswered
    ? html`<div class="callout" part="unanswered"><p>${t.stopped}</p>${textButton('retry', t.retry, () => dispatch({ type: 'regenerate' }))}</div>`
    : nothing;
}

function takeBack({ dispatch, draft, voice }: Ui, { id, content, attachments = [] }: UserMessage) {
  voice?.stop();
  draft.editing?.end();
  void dispatch({ type: 'unqueue', messageId: id });
  draft.attachments.push(...attachments);
  draft.setText(`${content}\n${draft.input.value}`.trim());
  focus(draft.input);
}

export const queueView = (ui: Ui) =>
  ui.state.queue.map(
    (message) => html`<div class="row user queued">
      ${userBubble(ui, message, 'queued')}
      <p class="note">${ui.t.queued}${iconButton('unqueue', ui.t.remove, CLOSE, () => takeBack(ui, message))}</p>
    </div>`,
  );
