import type { Message } from './agent/conversation.js';
import { warnOnce } from './shared/warn.js';
import type { Appearance } from './appearance.js';
import type { EventDetails } from './element-events.js';
import type { WebMCPChat } from './element.js';
import type { GuestMethods, HostMethods, HostState } from './frame-protocol.js';
import { openChannel, type Remote } from './frame/channel.js';
import { greetHost } from './frame/handshake.js';
import type { PageFacts } from './page-facts.js';
import type { Session } from './session.js';
import { parseOrigins } from './sources/page/origins.js';

/** The page around a framed chat, as the chat's session sees it. */
export class Host {
  readonly origin: string;
  readonly remote: Remote<HostMethods>;
  readonly #element: WebMCPChat;
  #state!: HostState;
  #session?: Session;
  #sent: readonly Message[] = [];

  constructor(element: WebMCPChat, port: MessagePort, origin: string) {
    this.#element = element;
    this.origin = origin;
    const methods: GuestMethods = {
      update: (state) => this.update(state),
      notice: (sign) => this.#session?.source.settling.notice(sign),
      send: async (text) => this.#session?.send(text),
      stop: () => this.#session?.stop(),
      reset: (messages, isSeed) => this.#session?.reset(messages, isSeed),
    };
    this.remote = openChannel<HostMethods>(port, methods).remote;
    addEventListener('pagehide', ({ persisted }) => void (persisted || this.remote.leaving()));
  }

  get user(): string {
    return this.#state.user;
  }

  get forbidsHistory(): boolean {
    return this.#state.forbidsHistory;
  }

  get pageUrl(): string {
    // The host names a path, and the browser has told us its origin.
    return this.origin + new URL(this.#state.pageUrl).pathname;
  }

  update(state: HostState): void {
    const { style } = this.#element;
    for (const name of Object.keys({ ...this.#state?.theme, ...state.theme })) {
      if (name.startsWith('--webmcp-chat-')) style.setProperty(name, state.theme[name] ?? '');
    }
    const isNewUser = this.#state?.user !== state.user;
    this.#state = state;
    this.#session?.sync();
    if (isNewUser && this.#session) this.#introduce(this.#session);
  }

  /** The host decides how the chat is shown. The framed page's own texts come first. */
  appearance(own: Appearance): Appearance {
    const theirs = this.#state.appearance;
    return {
      ...theirs,
      mode: theirs.mode === 'inline' ? 'inline' : 'framed',
      lang: this.#element.lang || theirs.lang,
      strings: own.strings ?? theirs.strings,
      heading: own.heading ?? theirs.heading,
      greeting: own.greeting ?? theirs.greeting,
      suggestions: own.suggestions.length ? own.suggestions : theirs.suggestions,
    };
  }

  async facts(own: PageFacts): Promise<PageFacts> {
    const theirs = await this.remote.facts();
    return { ...theirs, context: [theirs.context, own.context].filter(Boolean).join('\n') };
  }

  /** Each look gives the answer to the one before. A host that has not answered is held up by a `confirm`. */
  watchDialogs(): () => boolean {
    const before = this.remote.dialogs();
    let isAsking = false;
    return () => {
      const last = isAsking;
      isAsking = true;
      void Promise.all([before, this.remote.dialogs()]).then(([then, now]) => (isAsking = now > then));
      return last;
    };
  }

  serve(session: Session): void {
    this.#session = session;
    session.sync();
    session.agent.subscribe(() => this.#sendMessages());
    this.#introduce(session);
    void this.remote.ready();
  }

  #introduce({ status, tools }: Session) {
    void this.remote.serving(this.user);
    this.#sent = [];
    this.forward('status', { status });
    this.forward('tools', { tools });
  }

  forward(type: keyof EventDetails, detail: EventDetails[keyof EventDetails]): void {
    this.#sendMessages();
    void this.remote.event(type, detail);
  }

  #sendMessages() {
    const all = this.#session?.agent.messages ?? [];
    const last = all.at(-1);
    // A reply crosses once, when it has ended, and not with each word.
    const messages = last?.role === 'assistant' && last.unfinished === 'streaming' ? all.slice(0, -1) : all;
    let from = 0;
    while (from < messages.length && messages[from] === this.#sent[from]) from++;
    if (from < Math.max(messages.length, this.#sent.length))
      void this.remote.messages(from, messages.slice(from));
    this.#sent = messages;
  }
}

export async function joinHost(element: WebMCPChat): Promise<Host | undefined> {
  const greeted = await greetHost((other) => {
    const isListed = other === origin || parseOrigins(element.fromOrigins).origins.includes(other);
    if (!isListed)
      warnOnce(`The embedding page is not listened to. To allow it, add ${other} to from-origins.`);
    return isListed;
  });
  if (!greeted) return undefined;
  const host = new Host(element, greeted.port, greeted.origin);
  host.update(await host.remote.state());
  return host;
}
