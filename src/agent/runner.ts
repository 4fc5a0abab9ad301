import { messageOf } from '../shared/values.js';
import { isSettled, newConversation, type Conversation } from './conversation.js';
import { eventsBetween, type AgentEvent } from './events.js';
import { FunctionNames } from './function-names.js';
import type { Retry } from './provider.js';
import type { Change, Run } from './run.js';
import type { Settings } from './settings.js';
import type { Page } from './source.js';
import type { Store } from './store.js';
import { preloadReplies } from './stream-reply.js';
import { beginTurn, flushAdded, flushQueue, isActive, lastCalls } from './transitions.js';
import { runTurn } from './turn.js';

export interface AgentOptions {
  sources: Run['sources'];
  page?: Page;
  settings: () => Settings;
  store?: Store;
}

/** Called after each change, with what happened. Streamed text is a change without events. */
export type Listener = (events: readonly AgentEvent[]) => void;

/** Holds the conversation, saves and announces its changes, and keeps one loop going while a turn is active. */
export class Runner {
  conversation = newConversation();
  /** Set while the provider waits to try again. */
  retry?: Retry;
  names = new FunctionNames([]);

  readonly #listeners = new Set<Listener>();
  readonly #controllers = new Map<string, AbortController>();
  #loop?: AbortController;
  #saving?: Promise<Error | undefined>;
  #isSavePending = false;
  #isSuspended = false;

  constructor(protected readonly options: AgentOptions) {
    preloadReplies();
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Lets go of the turn as it stands, for another page to take over. Running tools are left to finish. */
  suspend(): void {
    void this.#saveNow();
    this.#isSuspended = true;
    this.#abandonLoop();
    this.#controllers.clear();
    this.emit();
  }

  /** Swaps the conversation. It is saved only once it changes. */
  protected replace(conversation: Conversation): void {
    void this.#saveNow();
    this.#isSuspended = false;
    this.#abandonLoop();
    this.conversation = conversation;
    this.names = new FunctionNames(conversation.messages);
    this.#syncWithState();
    this.emit();
  }

  /** With `restart`, the loop gives up what it is waiting for and begins again from the new state. */
  protected update(change: Change, restart = false): void {
    const before = this.conversation;
    const after = flushAdded(change(before));
    if (after === before || this.#isSuspended) return;
    this.conversation = after;
    this.retry = undefined;
    if (restart || !isActive(after)) this.#abandonLoop();
    this.#saveSoon();
    this.#syncWithState();
    this.emit(...eventsBetween(before, after));
    if (!this.conversation.turn && this.conversation.queue.length) {
      this.update((conversation) => beginTurn(flushQueue(conversation, 1)));
    }
  }

  protected emit(...events: AgentEvent[]): void {
    for (const listener of this.#listeners) {
      try {
        listener(events);
      } catch (error) {
        console.error('webmcp-chat: a subscriber threw.', error);
      }
    }
  }

  /** Hands the conversation to the store. Resolves to the store's error, if it has one. */
  protected async save(isCopy?: boolean): Promise<Error | undefined> {
    try {
      await this.options.store?.save(this.conversation, isCopy);
      return undefined;
    } catch (cause) {
      console.error('webmcp-chat: store.save failed.', cause);
      return new Error(`The conversation could not be saved: ${messageOf(cause)}`, { cause });
    }
  }

  /** Resolves when the test holds, or the page is left. */
  protected until(test: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!this.#isSuspended && !test()) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      check();
    });
  }

  #abandonLoop() {
    this.#loop?.abort();
    this.#loop = this.retry = undefined;
  }

  /** Aborts each running call that the state no longer waits for, and starts the loop if it is needed. */
  #syncWithState() {
    const open = new Set(lastCalls(this.conversation).map((call) => !isSettled(call) && call.id));
    for (const [id, controller] of this.#controllers) {
      // In a microtask, so that a timeout can give its own reason first.
      if (!open.has(id)) queueMicrotask(() => controller.abort());
    }
    if (this.#loop || !isActive(this.conversation)) return;
    const run = this.#newRun((this.#loop = new AbortController()).signal);
    queueMicrotask(() => void runTurn(run));
  }

  /** Changes that are made together are saved together. */
  #saveSoon() {
    if (this.#isSavePending) return;
    this.#isSavePending = true;
    queueMicrotask(() => void this.#saveNow());
  }

  #saveNow() {
    if (this.#isSavePending) this.#saving = this.save();
    this.#isSavePending = false;
    return this.#saving;
  }

  #newRun(signal: AbortSignal): Run {
    return {
      signal,
      sources: this.options.sources,
      page: this.options.page ?? {},
      settings: this.options.settings,
      names: this.names,
      controllers: this.#controllers,
      conversation: () => this.conversation,
      saved: async () => this.#saveNow(),
      emit: (event) => this.emit(event),
      until: (test) => this.until(() => signal.aborted || test()).then(() => signal.throwIfAborted()),
      update: (change) => {
        signal.throwIfAborted();
        this.update(change);
      },
      preview: (change, retry) => {
        this.conversation = change(this.conversation);
        this.retry = retry;
        this.options.store?.preview?.(this.conversation);
        this.emit();
      },
    };
  }
}
