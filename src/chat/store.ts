import type { Command } from './commands.js';
import { EMPTY_STATE, type ChatEvent, type ChatState, type Listener } from './state.js';

/** Where the chat runs: in this page, or in an iframe. It calls the store's `notify` after each change. */
export interface Backend {
  getState(): ChatState;
  /** Takes in the current settings. If a command is given, it is about to be queued. */
  sync(command?: Command): void;
  /** Called only in the `ready` phase. */
  run(command: Command): Promise<unknown>;
}

interface Waiting {
  command: Command;
  resolve(result?: unknown): void;
}

/** What a waiting command is going to change, so that the site can read it back at once. */
function expectedOf(command: Command): Partial<ChatState> | undefined {
  if ('messages' in command) return { messages: command.messages, status: 'idle' };
  if (command.type === 'send') return { status: 'streaming' };
  return command.type === 'stop' ? { status: 'idle' } : undefined;
}

/** The chat as the element, the panel and a frame see it. It works before its backend has loaded. */
export class ChatStore {
  backend?: Backend;

  readonly #listeners = new Set<Listener>();
  #queue: Waiting[] = [];
  #isRunningQueue = false;
  /** Whom the queue and the backend's state belong to: the user at the last `sync`. */
  #syncedUser?: string;

  constructor(readonly user: () => string) {}

  /** Has no side effects. */
  getState(): ChatState {
    if (this.user() !== this.#syncedUser) return EMPTY_STATE;
    const state = this.backend?.getState() ?? EMPTY_STATE;
    if (state.phase === 'ready') return state;
    return this.#queue.reduce((sum, { command }) => ({ ...sum, ...expectedOf(command) }), state);
  }

  subscribe(listener: Listener, until?: AbortSignal): void {
    this.#listeners.add(listener);
    until?.addEventListener('abort', () => this.#listeners.delete(listener));
  }

  /** Runs the command now, or in order once the chat is ready. A dropped command resolves with nothing. */
  dispatch(command: Command): Promise<unknown> {
    return new Promise((resolve) => {
      this.sync(command);
      this.#queue.push({ command, resolve });
      this.#runQueue();
    });
  }

  /** Call it when the settings may have changed. */
  sync(command?: Command): void {
    if (this.user() !== this.#syncedUser) this.drop();
    this.#syncedUser = this.user();
    this.backend?.sync(command);
  }

  notify(events: readonly ChatEvent[] = []): void {
    for (const listener of this.#listeners) listener(events);
    this.#runQueue();
  }

  /** Drops the waiting commands. After a failed load, those that set messages are kept for the next attempt. */
  drop(afterFailure = false): void {
    this.#queue = this.#queue.filter((waiting) => {
      if (afterFailure && 'messages' in waiting.command) return true;
      waiting.resolve();
      return false;
    });
  }

  #runQueue() {
    if (this.#isRunningQueue || !this.#queue.length) return;
    this.#isRunningQueue = true;
    while (this.#queue.length && this.getState().phase === 'ready') {
      const waiting = this.#queue.shift()!;
      waiting.resolve(this.backend!.run(waiting.command));
    }
    this.#isRunningQueue = false;
    if (this.getState().phase === 'failed') this.drop(true);
  }
}
