import { Agent } from './agent/agent.js';
import type { Attachment, Conversation } from './agent/conversation.js';
import type { MessageInput } from './agent/input.js';
import type { AgentOptions } from './agent/runner.js';
import { History, type Opened } from './storage/history.js';
import type { PageTools } from './sources/page/page-tools.js';
import type { Notice, ThreadSummary } from './ui/contract.js';

export interface Identity {
  mode: 'tab' | 'device' | 'none';
  user: string;
}

const saidIn = (messages: readonly MessageInput[]) =>
  messages.flatMap(({ role, content }) => (role === 'user' ? content : []));

/** Whether `messages` hold a message of the visitor's that `others` lack. */
function saysMore(messages: readonly MessageInput[], others: readonly MessageInput[]) {
  const known = new Set(saidIn(others));
  return saidIn(messages).some((text) => !known.has(text));
}

/** Joins an agent to the right history: for this user, on this page, for as long as the page is showing. */
export class Keeper {
  readonly agent: Agent;
  /** Resolves when the conversation has been read. Commands wait for it. */
  ready: Promise<unknown> = Promise.resolve();
  isReady = false;
  draft = '';
  draftFiles: readonly Attachment[] = [];
  notice?: Notice;
  threads?: ThreadSummary[];
  history?: History;

  readonly #prefix: string;
  readonly #source: PageTools;
  readonly #onChange: () => void;
  readonly #noticed = new Set<Notice>();
  #identity?: Identity;
  #opening?: object;
  /** As `history`, from the moment that it starts to open. */
  #pendingHistory?: History;
  /** When the conversation was let go, if it was. */
  #leftAt?: number;
  #isUsed = false;

  constructor(prefix: string, options: AgentOptions & { page: PageTools }, onChange: () => void) {
    this.#source = options.page;
    this.#prefix = prefix;
    this.#onChange = onChange;
    const save = (conversation: Conversation, isCopy?: boolean) => {
      this.#isUsed = true;
      return this.history?.save(conversation, isCopy);
    };
    this.agent = new Agent({ ...options, store: { save } });
  }

  get conversationId(): string {
    const { id } = this.agent.conversation;
    return this.history?.device?.threads.idOf(id) ?? id;
  }

  /** Opens the history of this identity, unless it is the one that is open. */
  hold(identity: Identity): void {
    const old = this.#identity;
    const leftAt = this.#leftAt;
    const isSameUser = old?.user === identity.user;
    if (isSameUser && old.mode === identity.mode && leftAt === undefined) return;
    this.#identity = identity;
    this.#leftAt = undefined;
    if (old && !isSameUser) {
      this.agent.stop();
      this.#forget();
      this.#pendingHistory?.erase();
    } else if (old && old.mode !== identity.mode) this.#pendingHistory?.erase();

    const inMemory =
      isSameUser && (old.mode !== identity.mode || identity.mode === 'none' || this.history?.isBehind);
    this.history = undefined;
    this.isReady = false;
    this.ready = this.#open(identity, inMemory ? leftAt : undefined, !!inMemory);
  }

  /** Starts as a new page does: the last user's record stays, since the page may yet name them. */
  startPage(): void {
    this.letGo();
    this.#forget();
    this.#identity = undefined;
  }

  #forget() {
    this.draft = '';
    this.draftFiles = [];
    this.threads = this.notice = undefined;
    this.agent.reset();
    this.#isUsed = false;
  }

  async #open({ mode, user }: Identity, leftAt: number | undefined, inMemory: boolean) {
    const opening = (this.#opening = {});
    const ifCurrent =
      <Value>(take: (value: Value) => void) =>
      (value: Value) => {
        if (this.#opening !== opening) return;
        take(value);
        this.#onChange();
      };
    const history =
      mode === 'none'
        ? undefined
        : new History({
            prefix: this.#prefix,
            user,
            keepsThreads: mode === 'device',
            onProblem: ifCurrent((problem) => this.#notify(problem)),
            onThreads: ifCurrent((threads) => (this.threads = threads)),
          });
    this.#pendingHistory = history;
    this.threads = undefined;
    const opened: Opened = (await history?.open()) ?? { draft: this.draft, draftFiles: this.draftFiles };
    if (this.#opening !== opening) return;
    this.history = history;
    this.isReady = true;

    // A page that turns `history` on late, after a consent banner, may have nothing of its own yet.
    const saved = opened.conversation?.messages;
    if (inMemory && (this.#isUsed || !saved || saysMore(this.agent.messages, saved))) {
      // This page's own state is the only complete one.
      if (leftAt !== undefined) this.agent.load(this.agent.conversation, { age: Date.now() - leftAt });
      history?.switchTo();
      if (this.#isUsed) void history?.save(this.agent.conversation);
    } else {
      const isComposing = inMemory && (this.draft || this.draftFiles.length);
      if (!isComposing) [this.draft, this.draftFiles] = [opened.draft, opened.draftFiles];
      this.#isUsed = !!opened.conversation;
      if (opened.isCopy) this.notice = 'other-tab';
      if (opened.conversation?.turn) this.#source.settling.notice('new-page');
      if (opened.conversation) this.agent.load(opened.conversation, opened.handover);
      else this.agent.reset();
    }
    this.#onChange();
  }

  /** The page is going, or the element has. Whoever holds the conversation next goes on with its turn. */
  letGo(): void {
    if (this.#leftAt !== undefined) return;
    this.#leftAt = Date.now();
    this.#opening = undefined;
    this.isReady = false;
    this.agent.suspend();
    this.#pendingHistory?.leave(this.history && this.agent.conversation);
  }

  /** Runs a command now or, if a history is being read, in order after it. One for the last user is dropped. */
  async whenReady(command: () => void | Promise<void>): Promise<void> {
    const user = this.#identity?.user;
    for (let awaited; !this.isReady && awaited !== this.ready;) await (awaited = this.ready);
    if (user === this.#identity?.user) await command();
  }

  dismissNotice(): void {
    this.notice = undefined;
    this.#onChange();
  }

  setDraft(text: string, files: readonly Attachment[]): void {
    this.draft = text;
    this.history?.saveDraft(text);
    const kept = this.draftFiles;
    if (files.length === kept.length && files.every((file, index) => file === kept[index])) return;
    this.draftFiles = files;
    void this.history?.saveDraftFiles(files);
  }

  startOver(messages: readonly MessageInput[] = [], isSeed = false): void {
    const held = this.agent.messages;
    // A greeting, or the site's copy of the conversation, must not replace what the visitor has said since.
    if (isSeed && (saidIn(held).length || !messages.length) && !saysMore(messages, held)) return;
    this.#switch('', () => this.agent.reset(messages));
    // Nothing is stored for a visitor who has not used the chat.
    if (this.#isUsed && messages.length) void this.history?.save(this.agent.conversation);
  }

  async openThread(id: string): Promise<void> {
    const { history } = this;
    const thread = id === this.conversationId ? undefined : await history?.device?.open(id);
    if (thread && history === this.history) this.#switch(id, () => this.agent.load(thread));
  }

  listThreads(): void {
    void this.history?.device?.refresh();
  }

  deleteThread(id: string): void {
    if (id === this.conversationId) this.startOver();
    void this.history?.device?.delete(id);
  }

  #switch(threadId: string, swap: () => void) {
    this.agent.stop();
    if (this.notice === 'other-tab') this.notice = undefined;
    swap();
    this.history?.switchTo(threadId);
  }

  #notify(notice: Notice) {
    if (!this.#noticed.has(notice)) this.notice = notice;
    this.#noticed.add(notice);
  }
}
