import { factsOf } from '../chat/page-facts.js';
import type { ChatStore } from '../chat/store.js';
import { FramedChat } from '../frame/host.js';
import type { FramePanelState, View } from '../ui/contract.js';
import { mountFramePanel } from '../ui/frame-panel.js';
import { launcherLabel } from '../ui/launcher.js';
import { readTheme } from '../ui/tokens.js';
import { settingsForFrame } from './framed-settings.js';
import { rememberOpen } from './open-state.js';
import { pageActions } from './page-actions.js';
import { languageOf, type SettingsElement } from './properties.js';
import { readSetting } from './settings.js';

/** Runs the chat in the iframe of `frame-src`, inside the element's panel, until `connection` aborts. */
export function connect(element: SettingsElement, store: ChatStore, { signal }: AbortController) {
  let panel: View<FramePanelState> | undefined;
  let isLowered = false;

  const page = { ...pageActions(element, document), lower };
  function lower(lowered: boolean) {
    isLowered = lowered;
    update();
  }

  function update() {
    const mode = readSetting(element, 'mode');
    const open = mode === 'inline' || element.open;
    const label = element.heading || launcherLabel({ lang: languageOf(element), strings: element.strings });
    isLowered &&= open;
    const { phase, turn } = store.getState();
    const hasTurn = phase === 'ready' ? turn?.state === 'active' : undefined;
    // A frame that failed should not cover each later page too.
    if (phase === 'failed') rememberOpen(element, false);
    panel?.update({
      open,
      mode: mode === 'inline' ? mode : 'floating',
      docked: mode === 'docked',
      lowered: isLowered,
      label,
      hasTurn,
    });
  }

  const chat = (store.backend = new FramedChat(store, {
    src: () =>
      !signal.aborted && element.isConnected && element.hasUpdated
        ? readSetting(element, 'frameSrc')
        : undefined,
    show(iframe) {
      panel?.dispose();
      panel = iframe && mountFramePanel(element.shadowRoot!, iframe, page);
      update();
    },
    state: () => ({
      settings: settingsForFrame(element),
      dir: element.matches(':dir(rtl)') ? 'rtl' : 'ltr',
      pageUrl: origin + location.pathname,
      theme: readTheme(element),
    }),
    facts: () => factsOf(document, languageOf(element), element.context),
    page,
  }));

  // A site switches its theme or language by a class or an attribute at the top.
  const refresh = () => element.requestUpdate();
  const observer = new MutationObserver(refresh);
  for (const node of [document.documentElement, document.body, element])
    observer.observe(node, { attributes: true });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', refresh, { signal });
  store.subscribe(update, signal);
  signal.addEventListener('abort', () => {
    observer.disconnect();
    chat.sync();
  });
  store.sync();
  return { update };
}
