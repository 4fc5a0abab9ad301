import type { Conversation } from '../agent/conversation.js';
import { assumeStarted, type Handover } from '../agent/recovery.js';
import type { Store } from '../agent/store.js';
import { HandoverToken } from './handover-token.js';
import type { ThreadSync, ThreadSyncOptions } from './thread-sync.js';
import { problemOf, type Draft } from './format.js';
import { eraseOtherUsers, prepareTabFor } from './other-users.js';
import { StorageQuota } from './storage-quota.js';
import { TabStore } from './tab-store.js';

export interface HistoryOptions extends ThreadSyncOptions {
  keepsThreads: boolean;
}

export interface Opened {
  conversation?: Conversation;
  handover?: Handover;
  draft: Draft;
  /** An unfinished turn was found that this tab may not continue. */
  isCopy?: boolean;
}

const loadSegments = () => import('./segments.js');

/** What one page keeps of one user's chat. A failure of storage is reported, and never thrown. */
export class History implements Store {
  /** Present once a `device` history is open. */
  threadSync?: ThreadSync;

  readonly #options: HistoryOptions;
  readonly #own: StorageQuota;
  readonly #tab: TabStore;
  readonly #token: HandoverToken;
  #draftFiles: Draft['files'] = [];
  readonly #filesAside = new Map<string, Draft['files']>();
  #isOpen = false;
  #isClosed = false;
  #hasHandover = false;
  #hasSaved = false;

  constructor(options: HistoryOptions) {
    this.#options = options;
    const prefix = `${options.prefix}:${encodeURIComponent(options.user)}:`;
    this.#own = new StorageQuota(prefix);
    this.#tab = new TabStore(prefix, options.onProblem);
    this.#token = new HandoverToken(`${prefix}baton`);
  }

  async open(): Promise<Opened> {
    const opened: Opened = { draft: { text: '', files: [] } };
    // A prerendered page has only an early copy of the tab's storage.
    if (Reflect.get(document, 'prerendering')) {
      await new Promise((resolve) => document.addEventListener('prerenderingchange', resolve));
    }
    try {
      if (this.#isClosed) return opened;
      prepareTabFor(this.#options.prefix, this.#own.prefix, !!this.#options.user);
      const files = this.#own.get('files');
      // Files that cannot be read back must not keep the conversation from opening.
      if (files)
        this.#draftFiles = await loadSegments()
          .then(({ readFiles }) => readFiles(files))
          .catch(() => []);
      opened.draft = { text: this.#own.get('draft') ?? '', files: this.#draftFiles };
      opened.conversation = await this.#tab.load();
      if (opened.conversation?.turn && (await this.#token.arrivesLate()))
        opened.conversation = await this.#tab.load();
      if (this.#isClosed) return opened;
      let isAnswered = true;
      opened.handover = await this.#token.take().catch((error: unknown) => {
        isAnswered = false;
        return this.#report(error);
      });
      this.#hasHandover = !!opened.handover;
      if (opened.conversation?.turn && !opened.handover) {
        opened.isCopy = isAnswered;
        if (!this.#own.get('current')) opened.conversation = assumeStarted(opened.conversation);
      }
      if (this.#options.keepsThreads) {
        const { ThreadSync } = await import('./thread-sync.js');
        const threadSync = new ThreadSync(this.#options, this.#own, this.#token.tab);
        Object.assign(opened, await threadSync.resume(opened.conversation));
        if (!opened.conversation && !this.#isClosed) this.#tab.clear();
        this.threadSync = threadSync;
        if (this.#isClosed) threadSync.close();
      }
    } catch (error) {
      this.#report(error);
    }
    this.#isOpen = true;
    return opened;
  }

  save(conversation: Conversation, isCopy?: boolean): void | Promise<void> {
    if (!isCopy) this.threadSync?.save(conversation);
    const saving = this.#guard(() => {
      if (!this.#isClosed) this.#token.drop();
      if (!this.#hasSaved) eraseOtherUsers(this.#options.prefix, this.#own.prefix);
      this.#hasSaved = true;
      return this.#tab.save(conversation);
    });
    // Full storage can still remove a key, so its absence is what tells that a turn's record fell behind.
    this.#keep('current', conversation.turn && this.#tab.isCurrent ? 'yes' : '');
    return saving;
  }

  /** Whether a change could not be recorded. */
  get isBehind(): boolean {
    return !this.#tab.isCurrent;
  }

  /** Files are too large for `sessionStorage`. Where they cannot go to a segment, they last for this page. */
  async saveDraft({ text, files }: Draft): Promise<void> {
    this.#keep('draft', text);
    const saved = this.#draftFiles;
    if (files.length === saved.length && files.every((file, index) => file === saved[index])) return;
    this.#draftFiles = files;
    const ref =
      files.length &&
      (await loadSegments()
        .then(({ writeFiles }) => writeFiles(files))
        .catch(() => ''));
    if (files === this.#draftFiles && !this.#isClosed) this.#keep('files', ref || '');
  }

  /** Puts the draft aside for thread `from`, and gives the one that was put aside for `to`. Files last for this page. */
  swapDraft(draft: Draft, from: string, to: string): Draft {
    this.#keep(`draft:${from}`, draft.text);
    this.#filesAside.set(from, draft.files);
    const text = this.#guard(() => this.#own.get(`draft:${to}`)) ?? '';
    this.#keep(`draft:${to}`, '');
    const files = this.#filesAside.get(to) ?? [];
    this.#filesAside.delete(to);
    return { text, files };
  }

  #keep(name: string, value: string) {
    this.#guard(() => (value ? void this.#own.set(name, value) : this.#own.delete(name)));
  }

  /** Empties the tab's record for another conversation. A thread that it was saved in stays. */
  switchTo(threadId?: string): void {
    this.#guard(() => this.#tab.clear());
    this.threadSync?.switchTo(threadId);
  }

  /** Removes all that the tab holds of this user. */
  erase(): void {
    this.#isClosed = true;
    this.threadSync?.close();
    this.#guard(() => {
      this.#tab.clear();
      this.#own.clear();
    });
  }

  /** The page is unloading. The next one may go on with the turn only if the record is complete. */
  leave(conversation: Conversation | undefined): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.threadSync?.close();
    this.#guard(() => {
      if (!this.#isOpen) return this.#hasHandover ? this.#token.pass() : this.#token.putBack();
      // A reply that is still arriving has not been saved yet.
      this.#tab.close(conversation?.turn || this.isBehind ? conversation : undefined);
      const isWorthPassing = conversation?.turn || (this.threadSync && this.#tab.records.get('head'));
      if (isWorthPassing && this.#tab.isCurrent) this.#token.pass();
    });
  }

  #guard<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.#tab.isCurrent = false;
      return this.#report(error);
    }
  }

  #report(error: unknown): undefined {
    this.#options.onProblem(problemOf(error));
  }
}
