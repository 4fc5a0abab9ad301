import type { Message } from './agent/conversation.js';
import type { MessageInput } from './agent/input.js';
import type { Status } from './agent/status.js';
import type { Tool } from './agent/tool.js';
import { digest } from './shared/values.js';
import { warnOnce } from './shared/warn.js';
import { appearanceOf } from './appearance.js';
import type { Backend } from './backend.js';
import { fire } from './element-events.js';
import { keyword, languageOf, userOf } from './element-properties.js';
import type { WebMCPChat } from './element.js';
import { followLink, openPage } from './follow-link.js';
import type { GuestMethods, HostMethods, HostState } from './frame-protocol.js';
import { openChannel, type Channel, type Remote } from './frame/channel.js';
import { awaitGuests } from './frame/handshake.js';
import { factsOf } from './page-facts.js';
import { routeOf, watchNavigation } from './sources/page/navigation.js';
import type { FramePanelState, View } from './ui/contract.js';
import { mountFramePanel } from './ui/frame-panel.js';
import { launcherLabel } from './ui/launcher.js';
import { readTheme } from './ui/tokens.js';

/** A frame that was blocked, or holds no chat, says nothing. */
const READY_TIMEOUT = 15_000;

const FRAME_OWNED = [
  'endpoint',
  'model',
  'instructions',
  'approval',
  'toolPolicy',
  'headers',
  'provider',
  'renderers',
  'fromOrigins',
  'imageOrigins',
  'maxSteps',
  'toolTimeout',
  'contextBudget',
  'debug',
] as const;

type Command = (guest?: Remote<GuestMethods>) => void;

/** The element's backend under `frame-src`: the shell is here, and the chat runs in the iframe. */
class FrameHost implements Backend {
  messages: Message[] = [];
  tools: readonly Tool[] = [];

  readonly #element: WebMCPChat;
  #mounted?: { src: string; view: View<FramePanelState>; life: AbortController };
  #channel?: Channel<GuestMethods>;
  #phase: 'loading' | 'ready' | 'failed' = 'loading';
  #waiting: Command[] = [];
  #status: Status = 'idle';
  #isSending = false;
  #lowered = false;
  #wasOpen = false;
  #timer?: ReturnType<typeof setTimeout>;
  #user?: string;
  /** Whose conversation the frame is telling of. It lags behind `#user`. */
  #served?: string;

  constructor(element: WebMCPChat) {
    this.#element = element;
  }

  /** A message that is still on its way to the frame counts as a turn. */
  get status(): Status {
    return this.#status === 'idle' && this.#isSending ? 'streaming' : this.#status;
  }

  sync(): void {
    const element = this.#element;
    const src = element.isConnected && element.hasUpdated ? element.frameSrc?.trim() : undefined;
    const isOpening = element.open && !this.#wasOpen;
    this.#wasOpen = element.open;
    if (src !== this.#mounted?.src || (isOpening && this.#phase === 'failed')) this.#mount(src);
    for (const name of FRAME_OWNED) {
      if (element[name]) warnOnce(`With frame-src, ${name} has no effect here: set it in the framed page.`);
    }
    const state = this.#state();
    if (this.#user !== (this.#user = state.user)) {
      this.messages = [];
      for (const command of this.#waiting.splice(0)) command();
    }
    void this.#channel?.remote.update(state);
    const { open, mode } = state.appearance;
    this.#lowered &&= open;
    const label = element.heading || launcherLabel(state.appearance);
    this.#mounted?.view.update({
      open,
      mode: mode === 'inline' ? mode : 'floating',
      lowered: this.#lowered,
      label,
    });
  }

  async send(text: string): Promise<void> {
    if (this.#phase === 'failed') this.#mount(this.#mounted?.src);
    this.#isSending = true;
    await new Promise((resolve) => this.#ask((guest) => resolve(guest?.send(text)))).finally(
      () => (this.#isSending = false),
    );
  }

  stop(): void {
    this.#ask((guest) => void guest?.stop());
  }

  reset(messages: readonly MessageInput[], isSeed?: boolean): void {
    this.#ask((guest) => void guest?.reset(messages, isSeed));
  }

  #ask(command: Command) {
    this.sync();
    if (this.#phase === 'loading') this.#waiting.push(command);
    else command(this.#phase === 'ready' ? this.#channel?.remote : undefined);
  }

  #enter(phase: 'ready' | 'failed', problem?: string) {
    this.#phase = phase;
    if (problem) {
      this.#status = 'idle';
      warnOnce(problem);
      fire(this.#element, 'error', { failure: { kind: 'setup', message: problem } });
    }
    for (const command of this.#waiting.splice(0)) this.#ask(command);
  }

  #awaitGuest() {
    this.#channel?.close();
    this.#channel = undefined;
    this.#phase = 'loading';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (!this.#mounted || this.#phase !== 'loading') return;
      this.#enter(
        'failed',
        `No chat answered at ${this.#mounted.src}. It needs an inline <webmcp-chat>, and frame-ancestors must allow ${origin}.`,
      );
    }, READY_TIMEOUT);
  }

  #mount(src: string | undefined) {
    // The iframe goes first, so that its page hands its turn over to the next one.
    this.#mounted?.view.dispose();
    this.#mounted?.life.abort();
    this.#mounted = undefined;
    this.#awaitGuest();
    if (!src) return;
    if (!URL.canParse(src, document.baseURI) || !/^https?:$/.test(new URL(src, document.baseURI).protocol)) {
      throw new TypeError(`frame-src="${src}" is not an http or https URL.`);
    }

    const life = new AbortController();
    const iframe = Object.assign(document.createElement('iframe'), {
      name: 'webmcp-chat',
      allow: 'tools; clipboard-write; microphone',
      src,
    });
    const onGuest = (port: MessagePort) => {
      this.#awaitGuest();
      this.#channel = openChannel<GuestMethods>(port, this.#methods());
    };
    const onRefused = () =>
      this.#enter('failed', `The page at frame-src must list ${origin} in its from-origins.`);
    awaitGuests(iframe, { onGuest, onRefused }, life.signal);
    watchNavigation(window, (sign) => void this.#channel?.remote.notice(sign), life.signal);
    // A site switches its theme or language by a class or an attribute at the top.
    const observer = new MutationObserver(() => this.sync());
    for (const node of [document.documentElement, document.body, this.#element])
      observer.observe(node, { attributes: true });
    life.signal.addEventListener('abort', () => observer.disconnect());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.sync(), {
      signal: life.signal,
    });

    const { close, lower } = this.#methods();
    this.#mounted = { src, life, view: mountFramePanel(this.#element.shadowRoot!, iframe, { close, lower }) };
  }

  #state(): HostState {
    const element = this.#element;
    return {
      appearance: JSON.parse(JSON.stringify(appearanceOf(element))) as HostState['appearance'],
      user: userOf(element),
      forbidsHistory: keyword(element.history) === 'none',
      pageUrl: origin + location.pathname,
      theme: readTheme(element),
    };
  }

  #methods() {
    const element = this.#element;
    return {
      state: () => this.#state(),
      route: () => {
        this.sync();
        return digest(routeOf(document.URL));
      },
      facts: () => factsOf(document, languageOf(element), element.context),
      dialogs: () => document.querySelectorAll('dialog:modal').length,
      serving: (user) => {
        this.#served = user;
        this.messages = [];
      },
      messages: (from, messages) => {
        if (this.#served === this.#user) this.messages = [...this.messages.slice(0, from), ...messages];
      },
      event: (type, detail) => {
        if (this.#served !== this.#user) return;
        if ('status' in detail) [this.#status, this.#isSending] = [detail.status, false];
        if ('tools' in detail) this.tools = detail.tools;
        fire(element, type, detail);
      },
      ready: () => this.#enter('ready'),
      leaving: () => this.#awaitGuest(),
      close: () => void (element.open = false),
      lower: (lowered) => {
        this.#lowered = lowered;
        this.sync();
      },
      navigate: (url) => {
        if (new URL(url).origin === origin && url.startsWith('http')) followLink(element, url, document);
      },
      open: (url) => {
        if (new URL(url).origin === origin && url.startsWith('http')) openPage(element, url, document);
      },
      title: () => document.title,
      hasTypedInput: async () => (await import('./sources/page/typed-input.js')).hasTypedInput(document),
    } satisfies HostMethods;
  }
}

export function connect(element: WebMCPChat): Backend {
  const host = new FrameHost(element);
  host.sync();
  return host;
}
