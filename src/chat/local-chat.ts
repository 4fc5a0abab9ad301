import type { AgentEvent } from '../agent/events.js';
import type { Status } from '../agent/status.js';
import { isVisible } from '../agent/tool-policy.js';
import { lastCalls } from '../agent/transitions.js';
import { loadCalls } from '../agent/turn.js';
import type { PageCall } from '../sources/builtin/index.js';
import { pageDocument } from '../sources/page/frames.js';
import { loadExecution, PageTools, type HostPage } from '../sources/page/page-tools.js';
import { agentSettings, type AgentConfig } from './agent-config.js';
import { reportEvents, withConversationId } from './analytics.js';
import { runCommand, type Command } from './commands.js';
import { HistoryBinding, type HistoryMode } from './history-binding.js';
import { factsOf, type PageFacts } from './page-facts.js';
import { EMPTY_STATE, type ChatState } from './state.js';
import type { Backend, ChatStore } from './store.js';
import { toolSources } from './tool-sources.js';

/** The element that a chat currently belongs to. */
export interface Owner {
  store: ChatStore;
  config(): AgentConfig & { history: HistoryMode; user: string; lang: string };
  host?: HostPage & { facts(own: PageFacts): Promise<PageFacts> };
  page: { open(url: string): unknown; callPage(call: PageCall): Promise<unknown> };
  isRemoved(): boolean;
  /** Another element has taken the chat over. */
  release(): void;
}

/** A turn goes on this long without an element, so that moving or swapping the element does not interrupt it. */
const REMOVAL_GRACE = 2000;

/** A chat that runs in this page: an agent, the page's tools and the history. It can outlive its element. */
class LocalChat implements Backend {
  owner: Owner;
  inspector?: { element: HTMLElement; onToolsChange(): void };
  readonly source: PageTools;

  readonly #binding: HistoryBinding;
  readonly #settings;
  readonly #life = new AbortController();
  #status: Status = 'idle';
  #tools = EMPTY_STATE.tools;
  #user?: string;
  #fromOrigins?: string;
  #hasProvider = false;
  #isInspecting = false;
  #graceTimer?: ReturnType<typeof setTimeout>;
  #isOrphaned = false;
  #isPageHidden = false;

  constructor(prefix: string, owner: Owner) {
    this.owner = owner;
    const config = () => withConversationId(this.owner.config(), () => this.#binding.conversationId);
    this.source = new PageTools({
      fromOrigins: () => config().fromOrigins,
      host: () => this.owner.host,
      open: (url) => this.owner.page.open(url),
      onChange: () => this.#refreshTools(),
    });
    this.#settings = agentSettings(config, async () => {
      const own = await factsOf(pageDocument(), config().lang, config().context);
      return this.owner.host?.facts(own) ?? own;
    });
    const sources = toolSources(
      this.source,
      config,
      (call) => this.owner.page.callPage(call),
      () => this.#binding.conversationId,
    );
    this.#binding = new HistoryBinding(
      prefix,
      { sources, page: this.source, settings: this.#settings },
      {
        onChange: () => this.owner.store.notify(),
        onTurnArrived: () => this.source.settling.notice('new-page'),
      },
    );
    this.#binding.agent.subscribe((events) => void reportEvents(events, config));
    this.#binding.agent.subscribe((events) => this.#onAgentChange(events));

    const onPageEvent = ({ type }: Event) => {
      this.#isPageHidden = type === 'pagehide';
      if (this.#isPageHidden) this.#binding.suspend();
      else this.sync();
    };
    for (const type of ['pagehide', 'pageshow'])
      addEventListener(type, onPageEvent, { signal: this.#life.signal });
  }

  getState(): ChatState {
    const { agent, user, isReady, conversationId, draft, threads, notice } = this.#binding;
    // A suspended chat still holds the previous user's conversation.
    if (user !== this.#user) return EMPTY_STATE;
    const { id: _, ...conversation } = agent.conversation;
    return {
      ...conversation,
      phase: isReady ? 'ready' : 'loading',
      conversationId,
      status: agent.status,
      retry: agent.retry,
      tools: this.#tools,
      draft,
      threads,
      notice: this.#hasProvider ? notice : 'no-endpoint',
    };
  }

  async run(command: Command): Promise<unknown> {
    return runCommand(this.#binding, command);
  }

  sync(command?: Command): void {
    const { history, user, fromOrigins, debug, provider, endpoint } = this.owner.config();
    const isRemoved = this.owner.isRemoved();
    // A command to a removed element takes the conversation up again for a while.
    if (!isRemoved || (command && this.#isOrphaned)) {
      clearTimeout(this.#graceTimer);
      this.#graceTimer = undefined;
      this.#isOrphaned = false;
    }
    if (isRemoved) this.#graceTimer ??= setTimeout(() => this.#orphan(), REMOVAL_GRACE);

    this.#user = user;
    this.#hasProvider = !!(provider ?? endpoint);
    if (!this.#isOrphaned && !this.#isPageHidden) this.#binding.open(history, user);
    if (this.#fromOrigins !== String(fromOrigins)) void this.source.list();
    this.#fromOrigins = String(fromOrigins);
    if (debug && !this.#isInspecting) this.#inspect().catch(() => (this.#isInspecting = false));
    if (!command) this.#refreshTools();
  }

  /** Suspends the chat until an element takes it over. */
  #orphan() {
    this.#isOrphaned = true;
    this.#binding.suspend();
  }

  /** Without a history, a conversation passes to another element only within the grace period. */
  canPassTo(next: Owner): boolean {
    return !this.#life.signal.aborted && (!this.#isOrphaned || next.config().history !== 'none');
  }

  passTo(next: Owner): void {
    const previous = this.owner;
    // The new element may name its user late, as a new page may.
    if (this.#user && !next.config().user) this.#binding.restart();
    this.owner = next;
    previous.release();
  }

  dispose(): void {
    this.#orphan();
    this.owner.release();
    this.#life.abort();
    this.source.dispose();
  }

  async #inspect() {
    this.#isInspecting = true;
    const { inspect } = await import('../inspector/inspect.js');
    this.inspector = inspect(this.#binding.agent, this.source, this.#settings);
    this.owner.store.notify();
  }

  #refreshTools() {
    this.inspector?.onToolsChange();
    const settings = this.#settings();
    const tools = this.source.discovery.tools.filter((tool) => isVisible(tool, settings));
    if (tools.length === this.#tools.length && tools.every((tool, at) => tool === this.#tools[at])) return;
    this.#tools = tools;
    this.owner.store.notify([{ type: 'tools', tools }]);
  }

  #onAgentChange(events: readonly AgentEvent[]) {
    const { agent } = this.#binding;
    // The code that runs a call loads while the model is still writing it.
    if (lastCalls(agent.conversation).length) void Promise.allSettled([loadCalls(), loadExecution()]);
    for (const event of events)
      if (event.type === 'error') console.warn(`webmcp-chat: ${event.failure.message}`);
    this.owner.store.notify(events.filter((event) => event.type !== 'request'));
    // Read after the listeners, which may have changed it.
    const { status } = agent;
    if (status === this.#status) return;
    this.#status = status;
    this.owner.store.notify([{ type: 'status', status }]);
  }
}

const chats = new Map<string, LocalChat>();

/** A chat whose element has left the page passes to a new one with the same id, so a turn outlives a swap of the body. */
export function chatFor(id: string, owner: Owner): LocalChat {
  // Frames of one origin share their storage with the page, and with other embedders.
  let key = parent === window ? id : `${owner.host ? new URL(owner.host.pageUrl).origin : 'frame'} ${id}`;
  while (chats.get(key)?.owner.isRemoved() === false) key += '+';
  let chat = chats.get(key);
  if (chat?.canPassTo(owner)) chat.passTo(owner);
  else {
    chat?.dispose();
    chats.set(key, (chat = new LocalChat(`webmcp-chat:${encodeURIComponent(key)}`, owner)));
  }
  return chat;
}
