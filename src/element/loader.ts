import type { ChatStore } from '../chat/store.js';
import type { LauncherState } from '../ui/contract.js';
import type { SettingsElement } from './properties.js';
import { readSetting } from './settings.js';

/** A script in `<head>` defines the element before the page's own scripts have set `user` or `toolPolicy`. */
const whenParsed = () =>
  document.readyState === 'loading' &&
  new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));

/** Loads the code that runs the chat, in this page or in a frame, and connects the store to it. */
export class Loader {
  progress: LauncherState['loading'] = 'idle';
  /** Draws the panel again after the element has changed. */
  view?: { update(): void };

  readonly #element: SettingsElement;
  readonly #store: ChatStore;
  #connection?: AbortController;
  #isFramed?: boolean;

  constructor(element: SettingsElement, store: ChatStore) {
    this.#element = element;
    this.#store = store;
  }

  get isStarted(): boolean {
    return !!this.#connection;
  }

  /** Does nothing if it has started, unless `frame-src` has been added or removed since. */
  load(): void {
    const isFramed = !!readSetting(this.#element, 'frameSrc');
    if (isFramed !== this.#isFramed) this.#connection?.abort();
    this.#isFramed = isFramed;
    if (this.#connection) return;
    const connection = (this.#connection = new AbortController());
    connection.signal.onabort = () => (this.#connection = this.#store.backend = this.view = undefined);
    // After a microtask, so that properties that are set together count together.
    queueMicrotask(() => {
      this.load();
      if (!connection.signal.aborted) void this.#connect(connection, isFramed);
    });
  }

  async #connect(connection: AbortController, isFramed: boolean) {
    const store = this.#store;
    this.progress = 'busy';
    try {
      const loading = isFramed ? import('./connect-frame.js') : import('./connect-local.js');
      const [{ connect }] = await Promise.all([loading, whenParsed()]);
      connection.signal.throwIfAborted();
      const view = await connect(this.#element, store, connection);
      connection.signal.throwIfAborted();
      this.view = view;
      this.progress = 'idle';
    } catch (error) {
      if (connection.signal.aborted) return;
      connection.abort();
      this.progress = 'failed';
      store.drop(true);
      const message = `The chat could not load: ${String(error)}`;
      store.notify([{ type: 'error', failure: { kind: 'network', message } }]);
    }
    this.#element.requestUpdate();
  }
}
