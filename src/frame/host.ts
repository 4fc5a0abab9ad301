import type { Command } from '../chat/commands.js';
import { EMPTY_STATE, type ChatState } from '../chat/state.js';
import type { Backend, ChatStore } from '../chat/store.js';
import { digest } from '../shared/values.js';
import { warnOnce } from '../shared/warn.js';
import { routeOf, watchNavigation } from '../sources/page/navigation.js';
import { openChannel, type Channel } from './channel.js';
import { awaitGuests } from './handshake.js';
import { FONT_TOKEN, type GuestMethods, type HostMethods, type Patch } from './protocol.js';

/** A frame that was blocked, or holds no chat, never answers. */
const READY_TIMEOUT = 15_000;

const isOwnPage = (url: string) => new URL(url).origin === origin && url.startsWith('http');

/** What the element provides. */
interface Embedder extends Pick<HostMethods, 'state' | 'facts'> {
  page: Pick<HostMethods, 'close' | 'lower' | 'navigate' | 'open' | 'callPage'>;
  /** Nothing while no frame should be loaded. */
  src(): string | undefined;
  /** Puts an iframe on the page in place of the previous one, or only removes that. */
  show(iframe?: HTMLIFrameElement): void;
}

/** The host's end of `frame-src`: a copy of the frame's state, and a way to send it commands. */
export class FramedChat implements Backend {
  readonly #store: ChatStore;
  readonly #embedder: Embedder;
  #frame?: { src: string; life: AbortController };
  #channel?: Channel<GuestMethods>;
  #timer?: ReturnType<typeof setTimeout>;
  #state = EMPTY_STATE;
  /** The user that `#state` belongs to, which lags behind the store's. */
  #user: unknown;
  /** Absent once the frame's chat has answered. */
  #phase?: 'loading' | 'failed' = 'loading';
  #isSending = false;
  #wasOpen = false;

  constructor(store: ChatStore, embedder: Embedder) {
    this.#store = store;
    this.#embedder = embedder;
  }

  getState(): ChatState {
    const state = this.#user === this.#store.user() ? this.#state : EMPTY_STATE;
    // A message that is still on its way to the frame counts as a turn.
    const status = state.status === 'idle' && this.#isSending ? 'streaming' : state.status;
    return { ...state, phase: this.#phase ?? state.phase, status };
  }

  sync(command?: Command): void {
    const state = this.#embedder.state();
    const isOpen = !!state.settings.open;
    const mayRetry = command?.type === 'send' || (isOpen && !this.#wasOpen);
    this.#wasOpen = isOpen;
    const src = this.#embedder.src();
    if (src !== this.#frame?.src || (mayRetry && this.#phase === 'failed')) this.#load(src);
    void this.#channel?.remote.update(state);
  }

  async run(command: Command): Promise<void> {
    const isSend = command.type === 'send';
    this.#isSending ||= isSend;
    await this.#channel!.remote.dispatch(command).finally(() => (this.#isSending &&= !isSend));
  }

  #load(src: string | undefined) {
    // The old iframe goes first, so that its page hands its turn over to the next one.
    this.#embedder.show();
    this.#frame?.life.abort();
    this.#frame = undefined;
    this.#awaitGuest();
    if (!src) return;
    if (!URL.canParse(src, document.baseURI) || !/^https?:$/.test(new URL(src, document.baseURI).protocol))
      throw new TypeError(`frame-src="${src}" is not an http or https URL.`);

    const life = new AbortController();
    const allow = 'tools; clipboard-write; microphone';
    const iframe = Object.assign(document.createElement('iframe'), { name: 'webmcp-chat', allow, src });
    const onGuest = (port: MessagePort) => {
      this.#awaitGuest();
      this.#channel = openChannel<GuestMethods>(port, this.#methods());
    };
    const onRefused = () => this.#fail(`The page at frame-src must list ${origin} in its from-origins.`);
    awaitGuests(iframe, { onGuest, onRefused }, life.signal);
    watchNavigation(window, (sign) => void this.#channel?.remote.notice(sign), life.signal);
    this.#frame = { src, life };
    this.#embedder.show(iframe);
  }

  #awaitGuest() {
    this.#channel?.close();
    this.#channel = undefined;
    this.#phase = 'loading';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (!this.#frame || this.#phase !== 'loading') return;
      this.#fail(
        `No chat answered at ${this.#frame.src}. It needs an inline <webmcp-chat>, and frame-ancestors must allow ${origin}.`,
      );
    }, READY_TIMEOUT);
  }

  #fail(message: string) {
    this.#phase = 'failed';
    this.#state = { ...this.#state, status: 'idle' };
    warnOnce(message);
    this.#store.drop(true);
    this.#store.notify([{ type: 'error', failure: { kind: 'setup', message } }]);
  }

  #apply({ user, isWhole, fields, from, messages, events }: Patch) {
    const before = isWhole ? EMPTY_STATE : this.#state;
    const isSame = !messages.length && from === before.messages.length;
    this.#state = {
      ...before,
      ...fields,
      messages: isSame ? before.messages : [...before.messages.slice(0, from), ...messages],
    };
    this.#user = user;
    this.#phase = undefined;
    if (fields.status) this.#isSending = false;
    this.#store.notify(user === this.#store.user() ? events : []);
  }

  #methods(): HostMethods {
    const { state, facts, page } = this.#embedder;
    return {
      ...page,
      state,
      facts,
      route: () => {
        this.#store.sync();
        return digest(routeOf(document.URL));
      },
      fonts: async () => (await import('./fonts.js')).fontFiles(state().theme[FONT_TOKEN] ?? ''),
      title: () => document.title,
      hasTypedInput: async () => (await import('../sources/page/typed-input.js')).hasTypedInput(document),
      dialogs: () => document.querySelectorAll('dialog:modal').length,
      patch: (patch) => this.#apply(patch),
      leaving: () => this.#awaitGuest(),
      navigate: (url) => (isOwnPage(url) ? page.navigate(url) : undefined),
      open: (url) => (isOwnPage(url) ? page.open(url) : undefined),
    };
  }
}
