import type { Message } from './conversation.js';
import { newId } from './id.js';

export type MessageInput =
  Message | { id?: string; role: 'user' | 'assistant'; content: string; author?: string };

/** Throws unless the value is a list of messages. Apart from `input.ts`, because the element loads it up front. */
export function checkMessages(messages: unknown): asserts messages is MessageInput[] {
  const isBad = (message?: Partial<MessageInput>) =>
    typeof message?.content !== 'string' ||
    typeof (message.author ?? '') !== 'string' ||
    (message.role !== 'user' && message.role !== 'assistant');
  const index = Array.isArray(messages) ? messages.findIndex(isBad) : 0;
  if (index >= 0)
    throw new TypeError(
      `messages[${index}] must be { role: "user" | "assistant", content: string, author?: string }.`,
    );
}

/** Copies of the messages, each with an id of its own. */
export function withIds(messages: readonly MessageInput[]): Message[] {
  const prefix = newId();
  const ids = new Set<string>();
  return messages.map((message, index) => {
    const { id } = message as Partial<Message>;
    const unique = typeof id === 'string' && !ids.has(id) ? id : prefix + index;
    ids.add(unique);
    return { ...message, id: unique };
  });
}
