import type { Conversation } from '../agent/conversation.js';
import { hasDatabase } from './database.js';
import { problemOf, type Problem, type ThreadSummary } from './format.js';
import type { StorageQuota } from './storage-quota.js';
import { Threads } from './threads.js';

export interface ThreadSyncOptions {
  /** Starts every key of one widget. */
  prefix: string;
  user: string;
  onProblem: (problem: Problem) => void;
  onThreads: (threads: ThreadSummary[]) => void;
  /** Another tab has ended a turn in this thread, or has deleted it. */
  onChangedElsewhere: (change: ThreadChange) => void;
}

export interface ThreadChange {
  id: string;
  isDeleted?: boolean;
}

/** Closing the tab during a reply loses at most this much of it, in milliseconds. */
const PREVIEW_INTERVAL = 1000;

/** What `history="device"` adds to a tab: its conversation is copied to a thread, and other threads can be opened. */
export class ThreadSync {
  readonly threads: Threads;

  readonly #options: ThreadSyncOptions;
  /** Holds which thread the tab is on. */
  readonly #records: StorageQuota;
  readonly #unsaved = new Map<string, Conversation>();
  readonly #channel: BroadcastChannel;
  #isClosed = false;
  #preview?: Conversation;
  #currentId?: string;
  #hasThreads = false;

  constructor(options: ThreadSyncOptions, records: StorageQuota, tab: string) {
    this.#options = options;
    this.#records = records;
    this.threads = new Threads(`${options.prefix}:${options.user}`, tab);
    this.#channel = new BroadcastChannel(this.threads.owner);
    this.#channel.onmessage = ({ data }: MessageEvent<ThreadChange>) => {
      options.onChangedElsewhere(data);
      void this.refresh();
    };
  }

  /** The thread to show in place of the tab's own record, if there is one. Its turn is not this tab's. */
  async resume(
    own: Conversation | undefined,
  ): Promise<{ conversation?: Conversation; handover: undefined } | undefined> {
    const list = await this.#list();
    const threadId = this.#records.get('thread');
    const isMissing = threadId && !own?.turn && !list.some(({ id }) => id === threadId);
    if (isMissing && (await this.threads.wasDeleted(threadId))) {
      this.#records.set('thread', '');
      return { conversation: undefined, handover: undefined };
    }
    // A tab that has not chatted yet opens the latest thread. After New chat, `threadId` is empty and it opens none.
    const wanted = threadId ?? list[0]?.id;
    const conversation = own
      ? await this.#attempt(() => this.threads.adopt(own, threadId || undefined))
      : wanted && (await this.open(wanted));
    return conversation && conversation !== own ? { conversation, handover: undefined } : undefined;
  }

  refresh(): Promise<unknown> {
    return this.#attempt(() => this.#list());
  }

  open(id: string, isWanted?: () => boolean): Promise<Conversation | undefined> {
    return this.#attempt(() => this.threads.open(id, isWanted));
  }

  preview(conversation: Conversation): void {
    if (!this.#preview) setTimeout(() => this.#preview && this.save(this.#preview), PREVIEW_INTERVAL);
    this.#preview = conversation;
  }

  save(conversation: Conversation): void {
    const { id, messages } = conversation;
    this.#preview = undefined;
    if (!messages.length) return;
    const isQueued = this.#unsaved.has(id);
    this.#currentId = id;
    this.#hasThreads = true;
    this.#unsaved.set(id, conversation);
    if (!isQueued) void this.#attempt(() => this.#catchUp(id));
  }

  /** Only the latest state is kept for the next write, so a slow disk never builds a backlog. */
  async #catchUp(id: string) {
    let written: Conversation | undefined;
    try {
      for (let next; (next = this.#unsaved.get(id)) && next !== written;)
        await this.threads.save((written = next));
    } finally {
      this.#unsaved.delete(id);
    }
    if (id === this.#currentId) this.#records.set('thread', this.threads.idOf(id));
    if (written?.turn?.state !== 'active') this.#tellOtherTabs({ id: this.threads.idOf(id) });
    if (written?.turn?.state !== 'active' || written.messages.length === 1) await this.#list();
  }

  async delete(id: string): Promise<void> {
    for (const key of this.#unsaved.keys()) if (this.threads.idOf(key) === id) this.#unsaved.delete(key);
    await this.#attempt(() => this.threads.delete(id).then(() => this.#list()));
    this.#tellOtherTabs({ id, isDeleted: true });
  }

  #tellOtherTabs(change: ThreadChange) {
    if (!this.#isClosed) this.#channel.postMessage(change);
  }

  switchTo(threadId = ''): void {
    this.#currentId = this.#preview = undefined;
    if (this.#hasThreads) void this.#attempt(async () => this.#records.set('thread', threadId));
  }

  /** Writes that are under way still finish, but the tab's record is no longer ours to change. */
  close(): void {
    this.#currentId = this.#preview = undefined;
    this.#isClosed = true;
    this.#channel.close();
  }

  async #list() {
    const list = this.#hasThreads || (await hasDatabase()) ? await this.threads.list() : [];
    this.#hasThreads ||= list.length > 0;
    this.#options.onThreads(list);
    return list;
  }

  async #attempt<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      this.#options.onProblem(problemOf(error));
      return undefined;
    }
  }
}
