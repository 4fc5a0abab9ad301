import type { Message } from './conversation.js';

export type MessageInput = Message | { role: 'user' | 'assistant'; content: string };

/** Throws unless the value is a list of messages. Apart from `input.ts`, because the element loads it up front. */
export function checkMessages(messages: unknown): asserts messages is MessageInput[] {
  const isBad = (message?: Partial<MessageInput>) =>
    typeof message?.content !== 'string' || (message.role !== 'user' && message.role !== 'assistant');
  const index = Array.isArray(messages) ? messages.findIndex(isBad) : 0;
  if (index >= 0)
    throw new TypeError(`messages[${index}] must be { role: "user" | "assistant", content: string }.`);
}
