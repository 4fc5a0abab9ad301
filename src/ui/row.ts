import { html, nothing, render } from 'lit';
import type { AssistantMessage, Feedback, Message, ToolCall, UserMessage } from '../agent/conversation.js';
import { canRegenerate } from '../agent/outcomes.js';
import type { MarkdownView } from '../markdown/contract.js';
import { spokenText } from './spoken-text.js';
import { bidiText, dirOf } from './bidi.js';
import { withModule, type Ui } from './context.js';
import { DOWN, element, icon, iconButton } from './controls.js';
import { copyButton } from './copy.js';
import { edit } from './edit.js';
import { launcherLabel } from './launcher.js';
import { loadAttachments, loadCalls, loadReplyText, loadVoice } from './loaders.js';
import { partsView } from './parts/index.js';
import type { ReplyText } from './reply-text.js';

const EDIT = 'm4 20 1-5L16 4l4 4L9 19zm9-13 4 4';
const AGAIN = 'M20 12a8 8 0 1 1-3-6.2L20 9m0-5v5h-5';
const THUMB = 'M8 11v9H4v-9h4l4-7q3 0 2 6h4q2 0 2 2l-2 7q0 1-2 1H8';
const SPEAKER = 'M3 9v6h4l5 4V5L7 9zm13 0q2 3 0 6m3-9q4 6 0 12';

const MAX_SPOKEN = 4000;

export type Row = ReturnType<typeof createRow>;

export const userBubble = (ui: Ui, { content, attachments }: UserMessage, part = 'message user') =>
  html`${attachments?.length ? ui.need(loadAttachments)?.attachmentsView(ui, attachments) : nothing}
    <div class="bubble" part=${part} dir=${dirOf(content, ui.state.dir)} ?hidden=${!content}>${bidiText(content, ui.state.dir)}</div>`;

/** A person's name is shown. Anyone else's is only for screen readers. */
const authorView = ({ author }: Message, usual: string) =>
  author
    ? html`<p class="author" part="author"><bdi>${author}</bdi></p>`
    : html`<span class="unseen">${usual}:</span>`;

/** One message with its run of calls. While it streams, a change of text alone touches only the Markdown. */
export function createRow(ui: Ui) {
  const row = element('row');
  const prose = element('prose');
  let drawText: ReplyText | undefined;
  let thoughts: { element: HTMLElement; view: MarkdownView } | undefined;
  let message: Message | undefined;
  let calls: ToolCall[] = [];
  let isLast = false;
  let hasStreamed = false;

  prose.part.add('message', 'assistant');
  const copy = copyButton(ui, () => message!.content, paint);

  const readAloud = () => withModule(ui, loadVoice, (voice) => voice.toggleReading(ui, prose));

  function actionsView({ id, feedback }: AssistantMessage) {
    const { t, dispatch, state } = ui;
    const rate = (value: Feedback, label: string) =>
      iconButton(
        `feedback ${value}`,
        label,
        THUMB,
        () => dispatch({ type: 'rate', messageId: id, feedback: feedback === value ? undefined : value }),
        feedback === value,
      );
    return html`<div class="actions" part="actions">
      ${copy()}${'speechSynthesis' in window ? iconButton('read-aloud', t.readAloud, SPEAKER, readAloud, ui.voice?.source === prose) : nothing}
      ${rate('up', t.good)}${rate('down', t.bad)}
      ${isLast && !state.turn && canRegenerate(state) ? iconButton('regenerate', t.regenerate, AGAIN, () => dispatch({ type: 'regenerate' })) : nothing}
    </div>`;
  }

  function toggleReasoning() {
    const { reasoning = '' } = message as AssistantMessage;
    thoughts = thoughts ? undefined : ui.need(loadReplyText)?.createThoughts(ui, reasoning);
    paint();
  }

  /** Shown until the Markdown code is here. A restored reply waits a moment, so that its marks do not flash on each page. */
  const plainView = (text: string) =>
    html`<p class="unformatted ${hasStreamed ? '' : 'restored'}" part="message assistant" dir="auto">${text}</p>`;

  function assistantView(reply: AssistantMessage) {
    const { t } = ui;
    const { content, reasoning, unfinished } = reply;
    const note = unfinished === 'stopped' ? t.stopped : unfinished === 'failed' && content && t.incomplete;
    thoughts?.view.update(reasoning ?? '', unfinished === 'streaming');
    return [
      reasoning
        ? html`<button class="fold" part="reasoning" aria-expanded=${!!thoughts} @click=${toggleReasoning}>${t.reasoning}${icon(DOWN)}</button>`
        : nothing,
      thoughts?.element ?? nothing,
      content
        ? html`${authorView(reply, ui.state.heading || launcherLabel(ui.state))}${drawText ? prose : plainView(content)}`
        : nothing,
      partsView(ui, reply.parts),
      calls.length ? ui.need(loadCalls)?.runView(ui, row, calls, paint) : nothing,
      note ? html`<p class="note">${note}</p>` : nothing,
      content && drawText && unfinished !== 'streaming' && !calls.length && !reply.author
        ? actionsView(reply)
        : nothing,
    ];
  }

  function userView(sent: UserMessage) {
    const action =
      ui.state.turn?.state === 'active' ? nothing : iconButton('edit', ui.t.edit, EDIT, () => edit(ui, sent));
    return html`${authorView(sent, ui.t.you)}${userBubble(ui, sent)}<div class="actions">${action}</div>`;
  }

  function paint() {
    prose.classList.toggle('long', message!.content.length > 1500);
    row.className = `row ${message!.role}`;
    render(message!.role === 'user' ? userView(message!) : assistantView(message!), row);
  }

  function draw(next: Message, nextCalls: ToolCall[], last: boolean, all: boolean) {
    const previous = message as AssistantMessage | undefined;
    const same =
      !all &&
      last === isLast &&
      calls.length === nextCalls.length &&
      calls.every((call, index) => call === nextCalls[index]);
    if (same && next === previous) return;
    message = next;
    calls = nextCalls;
    isLast = last;
    if (next.role === 'assistant' && next.content) {
      drawText ??= ui.need(loadReplyText)?.createReplyText(ui, prose, next);
      drawText?.(next);
      const streaming = next.unfinished === 'streaming';
      hasStreamed ||= streaming;
      const isOnlyText = next.reasoning === previous?.reasoning && next.parts === previous?.parts;
      if (same && streaming && drawText && previous?.content && isOnlyText) return;
    }
    paint();
  }

  return {
    element: row,
    draw,
    text: () => (drawText ? spokenText(prose, MAX_SPOKEN) : message!.content.slice(0, MAX_SPOKEN)),
  };
}
