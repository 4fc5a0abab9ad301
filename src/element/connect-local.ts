import { chatFor, type Owner } from '../chat/local-chat.js';
import type { ChatStore } from '../chat/store.js';
import { pageDocument } from '../sources/page/frames.js';
import type { Appearance, PageActions } from '../ui/contract.js';
import { mountPanel } from '../ui/panel.js';
import { callPage } from './call-page.js';
import { followLink, openPage } from './follow-link.js';
import { readImageOrigins, readSuggestions } from './lists.js';
import { isHosted } from './open-state.js';
import { languageOf, type SettingsElement } from './properties.js';
import { readSettings } from './settings.js';

/** Runs the chat in this page, and shows it in the element's panel until `connection` aborts. */
export async function connect(element: SettingsElement, store: ChatStore, connection: AbortController) {
  const { signal } = connection;
  const guest = isHosted() ? await import('./connect-host.js') : undefined;
  const host = await guest?.joinHost(() => element.fromOrigins, signal);
  signal.throwIfAborted();

  const whenDrawable = () => panel?.whenDrawable();
  function config() {
    const own = readSettings(element);
    const settings = host ? guest!.withHostSettings(own, host.state.settings) : own;
    return { ...settings, lang: settings.lang ?? languageOf(element), whenDrawable };
  }
  const owner: Owner = {
    store,
    config,
    host,
    open: (url) => (host ? host.remote.open(url) : openPage(element, url, pageDocument())),
    callPage: (call) => (host ? host.remote.callPage(call) : callPage(element, pageDocument(), call)),
    isRemoved: () => signal.aborted || (element.hasUpdated && !element.isConnected),
    release: () => connection.abort(),
  };
  const chat = (store.backend = chatFor(element.id, owner));
  const pageActions: PageActions = host?.pageActions ?? {
    close: () => void (element.open = false),
    navigate: (url) => followLink(element, url, pageDocument()),
  };
  let panel: ReturnType<typeof mountPanel> | undefined;
  let appearance: Appearance;
  let isDebugging = false;

  function unmount() {
    panel?.dispose();
    panel = undefined;
  }

  function draw() {
    if (!element.isConnected || !element.hasUpdated) return unmount();
    const state = store.getState();
    if (!panel && !(appearance.open && state.phase === 'ready')) return;
    panel ??= mountPanel(element.shadowRoot!, (command) => store.dispatch(command), pageActions);
    const inspector = isDebugging ? chat.inspector?.element : undefined;
    panel.update({ ...appearance, ...state, pageUrl: chat.source.pageUrl, inspector });
  }

  function update() {
    const settings = config();
    const isInline = settings.mode === 'inline';
    const { lang, strings, heading, greeting, instructions, renderers } = settings;
    appearance = {
      lang,
      strings,
      heading,
      greeting,
      instructions,
      renderers,
      open: isInline || settings.open,
      mode: isInline ? 'inline' : host ? 'framed' : 'floating',
      docked: !host && settings.mode === 'docked',
      hosted: !!host,
      dir: host?.state.dir ?? (element.matches(':dir(rtl)') ? 'rtl' : 'ltr'),
      suggestions: readSuggestions(settings.suggestions),
      imageOrigins: readImageOrigins(settings.imageOrigins, chat.source.pageUrl),
    };
    isDebugging = settings.debug;
    if (host) guest!.applyTheme(element, host.state.theme);
    draw();
  }

  store.sync();
  update();
  const unsubscribe = store.subscribe(draw);
  host?.serve(store, { onUpdate: update, onSign: (sign) => chat.source.settling.notice(sign) });
  // If the page comes back from the cache, other pages will have moved the conversation on.
  addEventListener('pagehide', unmount, { signal });
  signal.addEventListener('abort', () => {
    unsubscribe();
    unmount();
    if (chat.owner === owner) chat.dispose();
  });
  store.notify();
  return { update };
}
