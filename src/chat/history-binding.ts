import { Agent } from '../agent/agent.js';
import type { Conversation, Message } from '../agent/conversation.js';
import type { AgentOptions } from '../agent/runner.js';
import { isActive } from '../agent/transitions.js';
import { History, type Opened } from '../storage/history.js';
import type { ThreadChange } from '../storage/thread-sync.js';
import { hasNewUserMessage } from './seed.js';
import { EMPTY_STATE, type Draft, type Notice, type ThreadSummary } from './state.js';

export type HistoryMode = 'tab' | 'device' | 'none';

interface Listeners {
  onChange(): void;
  /** A turn from the previous page is about to go on here. */
  onTurnArrived(): void;
}

/** Keeps an agent connected to the current user's saved conversation, for as long as the page is showing. */
export class HistoryBinding {
  readonly agent: Agent;
  /** Whether the saved conversation has been read. */
  isReady = false;
  user?: string;
  draft = EMPTY_STATE.draft;
  notice?: Notice;
  threads?: ThreadSummary[];
  /** Absent until it has been read, and with `history="none"`. */
  history?: History;

  readonly #prefix: string;
  readonly #listeners: Listeners;
  readonly #shownNotices = new Set<Notice>();
  #mode?: HistoryMode;
  /** Identifies the latest read, so that an older one can be ignored. */
  #reading?: object;
  /** As `history`, but set before it has been read. */
  #latestHistory?: History;
  #suspendedAt?: number;
  /** Nothing is stored for a visitor who has not used the chat. */
  #isUsed = false;

  constructor(prefix: string, options: AgentOptions, listeners: Listeners) {
    this.#prefix = prefix;
    this.#listeners = listeners;
    const save = (conversation: Conversation, isCopy?: boolean) => {
      this.#isUsed = true;
      return this.history?.save(conversation, isCopy);
    };
    const preview = (conversation: Conversation) => this.history?.threadSync?.preview(conversation);
    this.agent = new Agent({ ...options, store: { save, preview } });
  }

  get conversationId(): string {
    const { id } = this.agent.conversation;
    return this.history?.threadSync?.threads.idOf(id) ?? id;
  }

  /** Opens this user's history, unless it is open already. The previous user's is erased from the tab. */
  open(mode: HistoryMode, user: string): void {
    const suspendedAt = this.#suspendedAt;
    const isSameUser = user === this.user;
    const isSameMode = mode === this.#mode;
    if (isSameUser && isSameMode && suspendedAt === undefined) return;
    const hadUser = this.user !== undefined;
    this.user = user;
    this.#mode = mode;
    this.#suspendedAt = undefined;
    this.isReady = false;
    if (hadUser && !isSameUser) {
      this.agent.stop();
      this.#forget();
    }
    if (hadUser && !(isSameUser && isSameMode)) this.#latestHistory?.erase();

    const isMemoryAhead = isSameUser && (!isSameMode || mode === 'none' || !!this.history?.isBehind);
    this.history = this.threads = undefined;
    void this.#read(mode, user, isMemoryAhead, suspendedAt);
  }

  /** The page or the element is going. Whoever opens the conversation next goes on with its turn. */
  suspend(): void {
    if (this.#suspendedAt !== undefined) return;
    this.#suspendedAt = Date.now();
    this.#reading = undefined;
    this.isReady = false;
    this.agent.suspend();
    this.#latestHistory?.leave(this.history && this.agent.conversation);
  }

  /** Starts again as after a page load, which does not erase the previous user's record at once. */
  restart(): void {
    this.suspend();
    this.#forget();
    this.user = undefined;
  }

  #forget() {
    this.draft = EMPTY_STATE.draft;
    this.threads = this.notice = undefined;
    this.agent.reset();
    this.#isUsed = false;
  }

  async #read(mode: HistoryMode, user: string, isMemoryAhead: boolean, suspendedAt?: number) {
    const reading = (this.#reading = {});
    const change = (apply: () => void) => {
      if (this.#reading !== reading) return;
      apply();
      this.#listeners.onChange();
    };
    const history = (this.#latestHistory =
      mode === 'none'
        ? undefined
        : new History({
            prefix: this.#prefix,
            user,
            keepsThreads: mode === 'device',
            onProblem: (problem) => change(() => this.#showOnce(problem)),
            onThreads: (threads) => change(() => (this.threads = threads)),
            onChangedElsewhere: (thread) => change(() => void this.#follow(thread)),
          }));
    const opened: Opened = (await history?.open()) ?? { draft: this.draft };
    change(() => {
      this.history = history;
      // A page that turns `history` on late, after a consent banner, may have nothing of its own yet.
      const saved = opened.conversation?.messages;
      if (isMemoryAhead && (this.#isUsed || !saved || hasNewUserMessage(this.agent.messages, saved)))
        this.#keepMemory(suspendedAt);
      else this.#takeSaved(opened, isMemoryAhead);
      this.isReady = this.#reading === reading;
    });
  }

  #keepMemory(suspendedAt: number | undefined) {
    const { agent, history } = this;
    if (suspendedAt !== undefined) agent.load(agent.conversation, { age: Date.now() - suspendedAt });
    history?.switchTo();
    if (this.#isUsed) void history?.save(agent.conversation);
  }

  #takeSaved({ conversation, handover, draft, isCopy }: Opened, keepsDraft: boolean) {
    if (!keepsDraft || !(this.draft.text || this.draft.files.length)) this.draft = draft;
    this.#isUsed = !!conversation;
    if (isCopy) this.notice = 'other-tab';
    if (conversation?.turn) this.#listeners.onTurnArrived();
    if (conversation) this.agent.load(conversation, handover);
    else this.agent.reset();
  }

  dismissNotice(): void {
    this.notice = undefined;
    this.#listeners.onChange();
  }

  setDraft(draft: Draft): void {
    this.draft = draft;
    void this.history?.saveDraft(draft);
  }

  reset(messages: readonly Message[] = []): void {
    this.#switchTo('', () => this.agent.reset(messages));
    if (this.#isUsed && messages.length) void this.history?.save(this.agent.conversation);
  }

  async openThread(id: string): Promise<void> {
    const { history } = this;
    const thread = id === this.conversationId ? undefined : await history?.threadSync?.open(id);
    if (!thread || !history || history !== this.history) return;
    this.#swapDraft(id);
    this.#switchTo(id, () => this.agent.load(thread));
  }

  /** With threads, a draft stays with its own. */
  newChat(): void {
    if (this.history?.threadSync && this.agent.messages.length) this.#swapDraft('');
    this.reset();
  }

  #swapDraft(to: string) {
    this.setDraft(
      this.history!.swapDraft(this.draft, this.agent.messages.length ? this.conversationId : '', to),
    );
  }

  /** Shows what another tab has done to this thread, unless the visitor is in the middle of a turn here. */
  async #follow({ id, isDeleted }: ThreadChange) {
    const { agent, history } = this;
    const { conversation } = agent;
    const isUntouched = () =>
      history === this.history &&
      conversation === agent.conversation &&
      !isActive(conversation) &&
      id === this.conversationId;
    if (!isUntouched()) return;
    if (isDeleted) return this.reset();
    const thread = await history?.threadSync?.open(id, isUntouched);
    if (thread) this.#switchTo(id, () => agent.load(thread));
  }

  deleteThread(id: string): void {
    if (id === this.conversationId) this.reset();
    void this.history?.threadSync?.delete(id);
  }

  #switchTo(threadId: string, replace: () => void) {
    this.agent.stop();
    if (this.notice === 'other-tab') this.notice = undefined;
    replace();
    this.history?.switchTo(threadId);
  }

  #showOnce(notice: Notice) {
    if (!this.#shownNotices.has(notice)) this.notice = notice;
    this.#shownNotices.add(notice);
  }
}
