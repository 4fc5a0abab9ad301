import { checkMessages, withIds, type MessageInput } from '../agent/check-messages.js';
import type { Message } from '../agent/conversation.js';
import { isGreeting } from '../chat/seed.js';
import type { ChatStore } from '../chat/store.js';

/** Turns assignments to `messages` into commands. */
export class AssignedMessages {
  /** Held for a microtask, so that they belong to a `user` that is set right after them. */
  pending?: readonly Message[];

  readonly #store: ChatStore;
  #lastJson?: string;
  #isRepeat = false;
  #hasStarted = false;
  /** The user who last wrote a message on this page. */
  #writer?: string;

  constructor(store: ChatStore) {
    this.#store = store;
    store.subscribe((events) => {
      this.#hasStarted ||= store.getState().phase === 'ready';
      for (const event of events)
        if (event.type === 'message' && event.message.role === 'user') this.#writer = store.user();
    });
  }

  set(messages: readonly MessageInput[]): void {
    checkMessages(messages);
    const json = JSON.stringify(messages);
    const current = this.pending ?? this.#store.getState().messages;
    // A framework sets the same value at each render. Only an empty chat, such as the next user's, is greeted again.
    const isRepeat = json === this.#lastJson || messages === current;
    if (isRepeat && (current.length || !isGreeting(messages))) return;
    this.#lastJson = json;
    this.pending = withIds(messages);
    this.#isRepeat = isRepeat;
    queueMicrotask(() => this.flush());
  }

  flush(): void {
    const messages = this.pending;
    if (!messages) return;
    this.pending = undefined;
    const isLateGreeting = isGreeting(messages) && (this.#isRepeat || this.#writer !== this.#store.user());
    void this.#store.dispatch({ type: !this.#hasStarted || isLateGreeting ? 'seed' : 'reset', messages });
  }

  clear(): void {
    this.pending = this.#lastJson = undefined;
  }
}
