import { chatFor, type Owner } from '../chat/local-chat.js';
import type { ChatStore } from '../chat/store.js';
import { pageDocument } from '../sources/page/frames.js';
import type { Appearance } from '../ui/contract.js';
import { mountPanel } from '../ui/panel.js';
import { readImageOrigins, readSuggestions } from './lists.js';
import { isHosted } from './open-state.js';
import { pageActions } from './page-actions.js';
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
  const page = host?.remote ?? pageActions(element, pageDocument());
  const owner: Owner = {
    store,
    config,
    host,
    page,
    isRemoved: () => signal.aborted || (element.hasUpdated && !element.isConnected),
    release: () => connection.abort(),
  };
  const chat = (store.backend = chatFor(element.id, owner));
  let panel: ReturnType<typeof mountPanel> | undefined;
  let appearance: Appearance & { debug: boolean };

  function unmount() {
    panel?.dispose();
    panel = undefined;
  }

  function draw() {
    if (!element.isConnected || !element.hasUpdated) return unmount();
    const state = store.getState();
    if (!panel && !(appearance.open && state.phase === 'ready')) return;
    panel ??= mountPanel(element.shadowRoot!, (command) => store.dispatch(command), page);
    const inspector = appearance.debug ? chat.inspector?.element : undefined;
    panel.update({ ...appearance, ...state, pageUrl: chat.source.pageUrl, inspector });
  }

  function update() {
    const settings = config();
    const isInline = settings.mode === 'inline';
    appearance = {
      ...settings,
      open: isInline || settings.open,
      mode: isInline ? 'inline' : host ? 'framed' : 'floating',
      docked: !host && settings.mode === 'docked',
      hosted: !!host,
      dir: host?.state.dir ?? (element.matches(':dir(rtl)') ? 'rtl' : 'ltr'),
      suggestions: readSuggestions(settings.suggestions),
      imageOrigins: readImageOrigins(settings.imageOrigins, chat.source.pageUrl),
    };
    if (host) guest!.applyTheme(element, host.state.theme);
    draw();
  }

  store.sync();
  update();
  store.subscribe(draw, signal);
  host?.serve(store, { onUpdate: update, onSign: (sign) => chat.source.settling.notice(sign) });
  // If the page comes back from the cache, other pages will have moved the conversation on.
  addEventListener('pagehide', unmount, { signal });
  signal.addEventListener('abort', () => {
    unmount();
    if (chat.owner === owner) chat.dispose();
  });
  store.notify();
  return { update };
}
