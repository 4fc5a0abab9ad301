import { html, nothing, render } from 'lit';
import type { Dispatch } from '../chat/commands.js';
import { sleep } from '../shared/values.js';
import { createAnnouncer } from './announcer.js';
import { createComposer } from './composer.js';
import { composerStyles } from './composer.styles.js';
import { inBackground, isShown, type Ui } from './context.js';
import type { PageActions, PanelState } from './contract.js';
import { adopt, focus, textButton } from './controls.js';
import { headerView, type Page } from './header.js';
import { attention } from './attention.js';
import { launcherLabel, primaryLanguage } from './launcher.js';
import { createLazy } from './lazy.js';
import { loadBlocked, loadNotice, loadReplyText, loadThreads } from './loaders.js';
import { panelStyles } from './panel.styles.js';
import { mountShell } from './shell.js';
import { createStage, loadLog } from './stage.js';
import { stageStyles } from './stage.styles.js';
import { en } from './texts/en.js';
import { LANGUAGES } from './texts/index.js';

/** A stalled download of the code that draws a reply holds its end back for this many milliseconds. */
const MAX_DRAW_WAIT = 5000;

export function mountPanel(root: ShadowRoot, dispatch: Dispatch, actions: PageActions) {
  let lowered = false;
  let page: Page = 'chat';
  let countdown: ReturnType<typeof setTimeout>;
  /** What `ui.t` was made from. It stays the same object while they do, so that cards can skip their work. */
  let sources: unknown[] = [];

  // On a touch screen, focusing the field would raise a keyboard over the conversation.
  const enter = () =>
    focus(matchMedia('(pointer: coarse)').matches || page !== 'chat' ? content : ui.draft.input);
  const shell = mountShell(root, { close: () => actions.close(), lower, enter });
  const { panel, content, signal } = shell;
  const lazy = createLazy(redraw);
  const { region, announce } = createAnnouncer();
  // `state` is set by the first update, before any view runs.
  const ui = {
    root,
    dispatch,
    page: actions,
    signal,
    redraw,
    announce,
    need: lazy.need,
    warn,
    t: en,
  } as Ui;
  const stage = createStage(ui);
  const composer = createComposer(ui, stage.toEnd);

  ui.draft = composer.draft;
  content.tabIndex = -1;
  adopt(root, panelStyles, stageStyles, composerStyles);
  panel.ondragover = (event) => !event.dataTransfer!.types.includes('Files');
  panel.ondrop = (event) => composer.attach(event.dataTransfer!.files, event);
  signal.onabort = () => ui.voice?.stop();
  addEventListener('focus', enterFrame, { signal });
  document.addEventListener('focusin', checkBlocked, { capture: true, signal });

  /** The host can only focus the frame as a whole. */
  function enterFrame() {
    if (ui.state?.mode === 'framed' && document.hasFocus() && !root.activeElement) enter();
  }

  /** A dialog that opens takes the focus, so there is nothing to look for until that is in the page. */
  function checkBlocked() {
    if (ui.state?.open && ![root.host, document.body].includes(document.activeElement!))
      inBackground(loadBlocked, (module) => module.watchBlocked(ui, panel));
  }

  /** A button that did its work and went away must not drop the focus on the page. */
  function keepingFocus(draw: () => void) {
    const focused = root.activeElement;
    draw();
    if (focused && !focused.isConnected && !root.activeElement) enter();
  }

  function warn(text: string) {
    ui.draft.warning = text;
    announce(text);
    redraw();
  }

  function lower(value: boolean) {
    lowered = value;
    if (ui.state.mode === 'framed') actions.lower?.(value);
    redraw();
  }

  function show(next: Page) {
    page = next;
    ui.deleting = undefined;
    if (next === 'threads') void dispatch({ type: 'listThreads' });
    lower(false);
  }

  function retryLoading() {
    lazy.retry();
    redraw();
  }

  function drawContent() {
    const { state, t } = ui;
    if (page !== 'chat' && !state[page]) page = 'chat';
    const other =
      page === 'threads'
        ? ui.need(loadThreads)?.threadsView(ui, () => show('chat'))
        : page === 'inspector' && state.inspector;
    stage.draw(true);
    render(
      html`${headerView(ui, page, lowered, show)}
        <div class="body">
          ${[
            ui.blockedView?.(),
            state.notice && ui.need(loadNotice)?.noticeView(ui, state.notice),
            lazy.hasFailed()
              ? html`<div class="callout" part="load-error" role="alert"><p>${t.loadFailed}</p>${textButton('reload', t.retry, retryLoading)}</div>`
              : nothing,
            other ? html`<div class="page">${other}</div>` : nothing,
          ]}
          <div class="body" ?hidden=${!!other}>${stage.element}${composer.view()}</div>
          <slot name="footer"></slot>
        </div>
        ${region}`,
      content,
    );
  }

  function redraw() {
    if (signal.aborted) return;
    const { state } = ui;
    const language = primaryLanguage(state.lang);
    const load = LANGUAGES[language];
    const translation = load && ui.need(load)?.default;
    if (translation !== sources[0] || state.strings !== sources[1])
      ui.t = { ...en, ...translation, ...state.strings };
    sources = [translation, state.strings];

    const lang = translation || state.strings ? state.lang : 'en';
    const dir = language === 'ar' || language === 'fa' ? 'rtl' : state.dir;
    // Setting either restyles the whole panel, even to the value that it has.
    if (content.lang !== lang || content.dir !== dir) Object.assign(content, { lang, dir });
    content.classList.toggle('translating', !!load && !translation && !lazy.hasFailed());
    shell.update(
      {
        ...state,
        lowered,
        hasTurn: state.turn?.state === 'active',
        label: state.heading || launcherLabel(state),
        handleLabel: lowered ? ui.t.raise : ui.t.lower,
      },
      // Once drawn, a closed panel keeps up, so that it never holds a previous visitor's messages.
      () => (isShown(ui) || content.firstChild) && keepingFocus(drawContent),
    );
    clearTimeout(countdown);
    if (state.retry?.at) countdown = setTimeout(redraw, 1000);
  }

  function update(state: PanelState) {
    const before = ui.state as PanelState | undefined;
    const changed = (key: string) => state[key as 'open'] !== before?.[key as 'open'];
    const needs = attention(state);
    const needed = before && attention(before);
    ui.state = state;

    if (changed('conversationId')) {
      composer.reset(state.draft);
      region.replaceChildren();
    }
    if (changed('status')) lazy.retry();
    // Markdown loads while the visitor types and the model thinks.
    if (state.draft.text || state.messages.length) lazy.need(loadReplyText);
    if (changed('open')) [lowered, ui.deleting] = [false, undefined];
    if (changed('open') || changed('conversationId')) ui.voice?.stop();
    if (needs !== needed && (needs || needed === 'page')) lower(needs === 'page');
    // The draft is left out: the composer has drawn it already.
    else if (
      Object.keys({ ...before, ...state }).some(
        (key) => key !== 'messages' && key !== 'draft' && changed(key),
      )
    )
      redraw();
    else if (isShown(ui)) keepingFocus(() => stage.draw(false));

    if (changed('open')) checkBlocked();
    if (before) stage.tellNews(before);
    else enterFrame();
  }

  async function whenDrawable() {
    const missing = [loadLog, loadReplyText].filter((load) => !lazy.need<unknown>(load));
    if (missing.length)
      await Promise.race([Promise.allSettled(missing.map((load) => load())), sleep(MAX_DRAW_WAIT)]);
  }

  return { update, whenDrawable, dispose: shell.dispose };
}
