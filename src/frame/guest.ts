import type { Command } from '../chat/commands.js';
import type { PageFacts } from '../chat/page-facts.js';
import type { ChatEvent, ChatState } from '../chat/state.js';
import type { ChatStore } from '../chat/store.js';
import { warnOnce } from '../shared/warn.js';
import { parseOrigins } from '../sources/page/origins.js';
import type { HostPage } from '../sources/page/page-tools.js';
import type { Sign } from '../sources/page/settling.js';
import { openChannel, type Remote } from './channel.js';
import { greetHost } from './handshake.js';
import { FONT_TOKEN, type GuestMethods, type HostMethods, type HostState } from './protocol.js';

/** Anything else, approvals above all, is for the visitor alone. */
const HOST_COMMANDS: Command['type'][] = ['send', 'addMessage', 'stop', 'reset', 'seed'];
const PRIVATE_FIELDS = ['draft', 'threads', 'instructions'];

interface Listeners {
  onUpdate(): void;
  onSign(sign: Sign): void;
}

/** The frame's end of `frame-src`: it takes the host's settings and commands, and sends it the store's changes. */
class HostLink implements HostPage {
  state!: HostState;
  readonly remote: Remote<HostMethods>;

  readonly #origin: string;
  readonly #signal: AbortSignal;
  #store?: ChatStore;
  #listeners?: Listeners;
  /** The host's `user` that the store has switched to. */
  #user: unknown;
  #sent?: ChatState;

  constructor(port: MessagePort, origin: string, signal: AbortSignal) {
    this.#origin = origin;
    this.#signal = signal;
    const methods: GuestMethods = {
      update: (state) => this.#update(state),
      notice: (sign) => this.#listeners?.onSign(sign),
      dispatch: async (command) => {
        if (!HOST_COMMANDS.includes(command.type))
          throw new Error(`A host cannot ask for "${command.type}".`);
        await this.#store?.dispatch(command);
      },
    };
    this.remote = openChannel<HostMethods>(port, methods).remote;
    addEventListener('pagehide', ({ persisted }) => void (persisted || this.remote.leaving()), { signal });
  }

  get pageUrl(): string {
    // The host names the path, but its origin is the one that the browser reported.
    return this.#origin + new URL(this.state.pageUrl).pathname;
  }

  route = () => this.remote.route();
  title = () => this.remote.title();
  hasTypedInput = () => this.remote.hasTypedInput();

  async facts(own: PageFacts): Promise<PageFacts> {
    const theirs = await this.remote.facts();
    return { ...theirs, context: [theirs.context, own.context].filter(Boolean).join('\n') };
  }

  /** The function returns the previous poll's result. A host that has not answered is blocked by a `confirm`. */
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

  serve(store: ChatStore, listeners: Listeners): void {
    this.#store = store;
    this.#listeners = listeners;
    this.#user = this.state.settings.user;
    if (this.state.theme[FONT_TOKEN]) void this.#addFonts().catch(() => {});
    store.subscribe((events) => this.#publish(events), this.#signal);
  }

  async #addFonts() {
    for (const { family, data, descriptors } of await this.remote.fonts())
      document.fonts.add(new FontFace(family, data, descriptors));
  }

  #update(state: HostState) {
    if (this.#signal.aborted) return;
    const { user } = state.settings;
    const removedTokens = Object.keys(this.state?.theme ?? {}).map((name) => [name, ''] as const);
    this.state = { ...state, theme: { ...Object.fromEntries(removedTokens), ...state.theme } };
    if (user !== this.#user) this.#store?.drop();
    // The events that end the previous user's turn are sent under that user's name, so the host ignores them.
    this.#store?.sync();
    this.#listeners?.onUpdate();
    if (user === this.#user) return;
    this.#user = user;
    this.#sent = undefined;
  }

  #publish(events: readonly ChatEvent[]) {
    const state = this.#store!.getState();
    const sent = this.#sent;
    if (!sent && state.phase !== 'ready') return;
    const { status, tools } = state;
    if (!sent) events = [{ type: 'status', status }, { type: 'tools', tools }, ...events];

    // A reply crosses once, when it has ended, and not with each word.
    const last = state.messages.at(-1);
    const isStreaming = last?.role === 'assistant' && last.unfinished === 'streaming';
    const messages = isStreaming ? state.messages.slice(0, -1) : state.messages;
    let from = 0;
    while (from < messages.length && messages[from] === sent?.messages[from]) from++;
    const changed = (Object.keys({ ...sent, ...state }) as (keyof ChatState)[]).filter(
      (key) => key !== 'messages' && !PRIVATE_FIELDS.includes(key) && state[key] !== sent?.[key],
    );
    if (!events.length && !changed.length && from === Math.max(messages.length, sent!.messages.length))
      return;
    this.#sent = { ...state, messages };
    const fields = Object.fromEntries(changed.map((key) => [key, state[key]]));
    void this.remote.patch({
      user: this.#user,
      isWhole: !sent,
      fields,
      from,
      messages: messages.slice(from),
      events,
    });
  }
}

/** Resolves with nothing if no host answers, or if `fromOrigins` does not list it. */
export async function joinHost(
  fromOrigins: () => string | readonly string[] | undefined,
  signal: AbortSignal,
): Promise<HostLink | undefined> {
  const greeted = await greetHost((other) => {
    const isListed = other === origin || parseOrigins(fromOrigins()).origins.includes(other);
    if (!isListed)
      warnOnce(`The embedding page is not listened to. To allow it, add ${other} to from-origins.`);
    return isListed;
  });
  if (!greeted) return undefined;
  const link = new HostLink(greeted.port, greeted.origin, signal);
  link.state = await link.remote.state();
  return link;
}
