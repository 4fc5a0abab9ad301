/**
 * What assigning `messages` does. Usually it starts a new conversation. But messages that are set while the
 * page starts, and a greeting that is set before the visitor has written on this page, are only a seed: they
 * must not replace a saved conversation.
 */
import { checkMessages, type MessageInput } from '../agent/check-messages.js';
import type { Message } from '../agent/conversation.js';
import type { ChatStore } from './store.js';

type Messages = readonly MessageInput[];

const isGreeting = (messages: Messages) =>
  messages.length > 0 && messages.every(({ role }) => role === 'assistant');

const userTexts = (messages: Messages) =>
  messages.flatMap(({ role, content }) => (role === 'user' ? content : []));

/** Whether `messages` hold a message of the visitor's that `others` lack. */
export function hasNewUserMessage(messages: Messages, others: Messages): boolean {
  const known = new Set(userTexts(others));
  return userTexts(messages).some((text) => !known.has(text));
}

/** A seed replaces a conversation that the visitor has not written in, or one that it is ahead of. */
export const seedReplaces = (seed: Messages, current: Messages): boolean =>
  (seed.length > 0 && !userTexts(current).length) || hasNewUserMessage(seed, current);

function withIds(messages: Messages): Message[] {
  const prefix = Math.random().toString(36).slice(2);
  const ids = new Set<string>();
  return messages.map((message, index) => {
    const { id } = message as Partial<Message>;
    const unique = typeof id === 'string' && !ids.has(id) ? id : prefix + index;
    ids.add(unique);
    return { ...message, id: unique };
  });
}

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

  set(messages: Messages): void {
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
