import type { Attachment } from './agent/conversation.js';
import type { AgentEvent } from './agent/events.js';
import type { MessageInput } from './agent/input.js';
import { readKeyword } from './shared/keyword.js';
import { isVisible } from './agent/settings.js';
import type { Status } from './agent/status.js';
import { lastCalls } from './agent/transitions.js';
import { loadCalls } from './agent/turn.js';
import { appearanceOf, type Appearance } from './appearance.js';
import type { Backend, Release } from './backend.js';
import { panelCommands } from './commands.js';
import { fire, type EventDetails } from './element-events.js';
import { keyword, userOf } from './element-properties.js';
import type { WebMCPChat } from './element.js';
import { followLink, openPage } from './follow-link.js';
import type { Host } from './frame-guest.js';
import { Keeper } from './keeper.js';
import { settingsFrom } from './options.js';
import { factsOf } from './page-facts.js';
import { readImageOrigins } from './read-setting.js';
import { pageDocument } from './sources/page/frames.js';
import { loadExecution, PageTools } from './sources/page/page-tools.js';
import { siteTools } from './sources/site/index.js';
import type { PanelCommands, PanelState, View } from './ui/contract.js';
import { mountPanel } from './ui/panel.js';

/** A turn goes on this long without an element, so that moving or swapping the element costs nothing. */
const DETACHED_GRACE = 2000;

/** One chat in this page: wires the agent, the page's tools, the history and the panel to an element. */
export class Session implements Backend {
  readonly source: PageTools;
  readonly #keeper: Keeper;
  readonly #settings;
  readonly #host?: Host;
  readonly #life = new AbortController();
  #element: WebMCPChat;
  #release: Release;
  #panel?: View<PanelState>;
  #look!: Appearance & Pick<PanelState, 'imageOrigins' | 'renderers'>;
  #inspector?: { element: HTMLElement; refresh(): void };
  #isInspecting = false;
  #status: Status = 'idle';
  #fromOrigins?: string;
  #graceTimer?: ReturnType<typeof setTimeout>;
  #isAway = false;
  #isHidden = false;

  constructor(prefix: string, element: WebMCPChat, release: Release, host?: Host) {
    this.#element = element;
    this.#release = release;
    this.#host = host;
    this.source = new PageTools({
      fromOrigins: () => this.#element.fromOrigins,
      pageUrl: () => this.#pageUrl,
      route: host && (() => host.remote.route()),
      watchDialogs: host && (() => host.watchDialogs()),
      title: host && (() => host.remote.title()),
      hasTypedInput: host && (() => host.remote.hasTypedInput()),
      open: (url) => (host ? host.remote.open(url) : openPage(this.#element, url, pageDocument())),
      onChange: () => {
        // The first request would otherwise wait for the code that maps tools.
        import('./providers/chat-completions/functions.js').catch(() => {});
        this.#inspector?.refresh();
        this.#fire('tools', { tools: this.tools });
      },
    });
    this.#settings = settingsFrom(
      () => this.#element,
      async () => {
        const own = await factsOf(pageDocument(), this.#look.lang, this.#element.context);
        return host ? host.facts(own) : own;
      },
    );
    const sources = [this.source, siteTools(() => this.#element.siteTools, this.source)];
    this.#keeper = new Keeper(prefix, { sources, page: this.source, settings: this.#settings }, () =>
      this.#draw(),
    );
    this.agent.subscribe((events) => this.#onChange(events));

    const onPageEvent = ({ type }: Event) => {
      this.#isHidden = type === 'pagehide';
      if (!this.#isHidden) return this.sync();
      this.#keeper.letGo();
      // If the page comes back from the cache, other pages will have moved the conversation on.
      this.#unmount();
    };
    for (const type of ['pagehide', 'pageshow'])
      addEventListener(type, onPageEvent, { signal: this.#life.signal });
    this.sync();
  }

  get agent() {
    return this.#keeper.agent;
  }

  get ready(): Promise<unknown> {
    return this.#keeper.ready;
  }

  get messages() {
    this.#hold();
    return this.agent.messages;
  }

  get status(): Status {
    return this.agent.status;
  }

  get tools() {
    const settings = this.#settings();
    return this.source.discovery.tools.filter((tool) => isVisible(tool, settings));
  }

  get isTaken(): boolean {
    return this.#element.isConnected || !this.#element.hasUpdated;
  }

  /** Without a history, only a swap carries the conversation to another element. */
  canPassTo(element: WebMCPChat): boolean {
    return !this.#isAway || keyword(element.history) !== 'none';
  }

  adopt(element: WebMCPChat, release: Release): void {
    this.#release();
    this.#unmount();
    if (userOf(this.#element) && !userOf(element)) this.#keeper.startPage();
    this.#element = element;
    this.#release = release;
    this.sync();
  }

  dispose(): void {
    this.#release();
    this.#life.abort();
    this.source.dispose();
  }

  sync(): void {
    const element = this.#element;
    if (element.isConnected) {
      clearTimeout(this.#graceTimer);
      this.#graceTimer = undefined;
      this.#isAway = false;
    } else if (element.hasUpdated) {
      this.#unmount();
      this.#graceTimer ??= setTimeout(() => {
        this.#isAway = true;
        this.#keeper.letGo();
      }, DETACHED_GRACE);
    }
    const own = appearanceOf(element);
    const imageOrigins = readImageOrigins(element.imageOrigins, this.#pageUrl);
    this.#look = { ...(this.#host?.appearance(own) ?? own), imageOrigins, renderers: element.renderers };
    if (this.#fromOrigins !== (this.#fromOrigins = String(element.fromOrigins))) void this.source.list();
    this.#hold();
    this.#draw();
    if (element.debug && !this.#isInspecting) this.#inspect().catch(() => (this.#isInspecting = false));
    this.#inspector?.refresh();
  }

  async #inspect() {
    this.#isInspecting = true;
    const { inspect } = await import('./inspection.js');
    this.#inspector = inspect(this.agent, this.source, this.#settings);
    this.#draw();
  }

  async send(text: string, attachments?: Attachment[]): Promise<void> {
    this.#wake();
    await this.#keeper.whenReady(() => this.agent.send(text, attachments));
  }

  stop(): void {
    void this.#keeper.whenReady(() => this.agent.stop());
  }

  reset(messages?: readonly MessageInput[], isSeed?: boolean): void {
    this.#wake();
    void this.#keeper.whenReady(() => this.#keeper.startOver(messages, isSeed));
  }

  get #pageUrl() {
    return this.#host?.pageUrl ?? pageDocument().URL;
  }

  #hold() {
    if (this.#isAway || this.#isHidden) return;
    const mode = this.#host?.forbidsHistory
      ? 'none'
      : readKeyword('history', this.#element.history, ['tab', 'device', 'none']);
    this.#keeper.hold({ mode, user: [userOf(this.#element), this.#host?.user].filter(Boolean).join('\n') });
  }

  /** A command to an element that has left the page takes the conversation up again, or it would be dropped. */
  #wake() {
    if (!this.#isAway) return this.#hold();
    this.#isAway = false;
    this.#graceTimer = undefined;
    this.sync();
  }

  #fire<Type extends keyof EventDetails>(type: Type, detail: EventDetails[Type]) {
    this.#host?.forward(type, detail);
    return fire(this.#element, type, detail);
  }

  #onChange(events: readonly AgentEvent[]) {
    this.#draw();
    // The code that runs a call loads while the model is still writing it.
    if (lastCalls(this.agent.conversation).length) void Promise.allSettled([loadCalls(), loadExecution()]);
    for (const { type, ...detail } of events) {
      if (type !== 'request') this.#fire(type, detail as EventDetails[typeof type]);
    }
    if (this.#status === (this.#status = this.status)) return;
    this.#fire('status', { status: this.#status });
  }

  #unmount() {
    this.#panel?.dispose();
    this.#panel = undefined;
  }

  #draw() {
    const { shadowRoot, isConnected, hasUpdated } = this.#element;
    const keeper = this.#keeper;
    if (!isConnected || !hasUpdated || (!this.#panel && !(this.#look.open && keeper.isReady))) return;
    const { messages, queue, turn } = this.agent.conversation;
    const { draft, draftFiles, threads, conversationId } = keeper;
    const notice = this.#settings().provider ? keeper.notice : 'no-endpoint';
    this.#panel ??= mountPanel(shadowRoot!, this.#commands());
    const { status, retry } = this.agent;
    const pageUrl = this.#pageUrl;
    this.#panel.update({
      ...this.#look,
      pageUrl,
      conversationId,
      messages,
      queue,
      status,
      turn,
      retry,
      draft,
      draftFiles,
      notice,
      threads,
      inspector: this.#element.debug ? this.#inspector?.element : undefined,
    });
  }

  #commands(): PanelCommands {
    return panelCommands(this.#keeper, {
      send: (text, attachments) => void this.send(text, attachments),
      close: () => (this.#host ? void this.#host.remote.close() : void (this.#element.open = false)),
      lower: (lowered) => void this.#host?.remote.lower(lowered),
      navigate: (url) => {
        if (this.#host) void this.#host.remote.navigate(url);
        else followLink(this.#element, url, pageDocument());
      },
    });
  }
}
