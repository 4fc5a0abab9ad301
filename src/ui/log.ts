import { html, nothing, render } from 'lit';
import { callsOf, type Message, type ToolCall } from '../agent/conversation.js';
import type { Ui } from './context.js';
import type { PanelState } from './contract.js';
import { adopt, DOWN, element, focus, iconButton, textButton } from './controls.js';
import { follow } from './follow.js';
import { holdUp } from './hold-up.js';
import { logStyles } from './log.styles.js';
import { tellNews } from './news.js';
import { createRow, type Row } from './row.js';
import { queueView, turnView } from './turn.js';

const MAX_DRAWN = 40;

/** Where a page of messages that ends before `end` starts: about two screens, and at most 16 messages. */
function pageStart(messages: readonly Message[], end: number): number {
  let start = end;
  for (let size = 0; start > 0 && (size < 2400 || end - start < 2);)
    size += 150 + messages[--start]!.content.length;
  return start;
}

/** A step that only calls tools joins the row before it, so that a run of calls can fold into one line. */
const onlyCalls = (message: Message) =>
  message.role === 'assistant' && !message.content && !message.reasoning && !message.parts;

/** The transcript. Only its last messages are drawn, and earlier ones as the reader nears them. */
export function createLog(ui: Ui, stage: HTMLElement, log: HTMLElement) {
  const content = element('transcript');
  const list = element('rows');
  let rows = new Map<string, Row>();
  let start = 0;
  let firstId: string | undefined;
  let length = 0;
  let wasAway = false;
  let wasWaiting = false;

  adopt(ui.root, logStyles);
  log.append(content);

  const scroll = follow(log, content, (nearTop) => {
    if (nearTop && start) showEarlier();
    else if (wasAway !== scroll.isAway()) draw(true);
  });

  // The log grows upwards, which would carry what is being expanded out from under the pointer.
  function holdOpener({ target }: Event) {
    const opener = (target as Element).closest('[aria-expanded]');
    if (opener) requestAnimationFrame(scroll.hold(opener));
  }

  function routeLink(event: MouseEvent) {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || link.target || link.hasAttribute('download') || modified || event.defaultPrevented) return;
    if (link.origin !== new URL(ui.state.pageUrl).origin) return;
    event.preventDefault();
    ui.page.navigate(link.href);
  }

  log.addEventListener('click', holdOpener, true);
  log.addEventListener('click', routeLink);

  function showEarlier() {
    const restore = scroll.hold(list.lastElementChild ?? list);
    start = pageStart(ui.state.messages, start);
    firstId = ui.state.messages[start]?.id;
    draw(true);
    restore();
  }

  function drawRows(all: boolean) {
    const { messages } = ui.state;
    const next = new Map<string, Row>();
    for (let index = start; index < messages.length;) {
      const message = messages[index++]!;
      const calls: ToolCall[] = [...callsOf(message)];
      if (message.role === 'assistant')
        while (messages[index] && onlyCalls(messages[index]!)) calls.push(...callsOf(messages[index++]));
      const row = rows.get(message.id) ?? createRow(ui);
      rows.delete(message.id);
      next.set(message.id, row);
      row.draw(message, calls, index === messages.length, all);
    }
    for (const row of rows.values()) row.element.remove();
    rows = next;
    // Rows that are in place are never moved, which would drop a selection in them.
    let cursor = list.firstChild;
    for (const { element } of rows.values())
      if (element === cursor) cursor = cursor.nextSibling;
      else list.insertBefore(element, cursor);
  }

  /** Unless `all` is set, only `messages` has changed, and only the rows that differ are touched. */
  function draw(all: boolean) {
    const { messages, status } = ui.state;
    const last = messages.at(-1);
    const replaced = messages[start]?.id !== firstId;
    if (replaced || (messages.length - start > MAX_DRAWN && messages.length > length && !scroll.isAway())) {
      start = pageStart(messages, messages.length);
      firstId = messages[start]?.id;
    }
    if (replaced) scroll.toEnd();
    const waiting =
      status === 'streaming' &&
      !(last?.role === 'assistant' && last.unfinished && (last.content || last.calls?.length));
    if (replaced) drawRows(all);
    else scroll.keepingPlace(() => drawRows(all));
    if (!all && !replaced && length === messages.length && waiting === wasWaiting) return;
    length = messages.length;
    wasWaiting = waiting;
    wasAway = scroll.isAway();
    list.classList.toggle('following', status === 'streaming' && !wasAway);

    const { t } = ui;
    const jump = () => {
      focus(log);
      scroll.toEnd();
    };
    content.hidden = !length && !ui.state.queue.length;
    render(
      html`${start ? textButton('earlier', t.earlier, showEarlier) : nothing}${list}${turnView(ui, waiting)}${queueView(ui)}`,
      content,
    );
    const cue = status === 'awaiting-approval' ? t['call.awaiting-approval'] : holdUp(ui.state, t);
    const latest = cue ? textButton('latest', cue, jump) : iconButton('latest', t.latest, DOWN, jump);
    render(wasAway && length ? latest : nothing, stage);
  }

  return {
    draw,
    toEnd: scroll.toEnd,
    tellNews: (before: PanelState) => tellNews(ui, before, (id) => rows.get(id)?.text() ?? ''),
  };
}
