import type { ContextWindow, Conversation } from './conversation.js';
import { IMAGE_DISCOUNT, toModelMessages } from './model-messages.js';
import type { ModelMessage } from './provider.js';

function sizeOf(message: ModelMessage): number {
  const { content } = message;
  const calls = message.role === 'assistant' ? (message.calls ?? []) : [];
  const images = (message.role === 'tool' && message.images) || [];
  const parts = typeof content === 'string' ? [{ text: content }, ...images] : content;
  return (
    parts.reduce(
      (sum, part) => sum + ('text' in part ? part.text.length : part.url.length / IMAGE_DISCOUNT),
      0,
    ) + calls.reduce((sum, call) => sum + call.name.length + call.arguments.length, 0)
  );
}

export const totalSize = (messages: ModelMessage[]): number =>
  messages.reduce((sum, message) => sum + sizeOf(message), 0);

/**
 * The history for a request, and the window that gives it. The window stays put until the budget is
 * passed, and then frees half of it, so that a provider's prompt cache is rarely lost.
 */
export function fitHistory(
  { messages }: Conversation,
  window: ContextWindow,
  budget: number,
): { window: ContextWindow; history: ModelMessage[]; byMessage: ModelMessage[][] } {
  let { start, shortenedBefore } = window;
  const currentTurn = messages.findLastIndex((message) => message.role === 'user');
  const convert = (index: number) =>
    toModelMessages(messages[index]!, index < shortenedBefore && index !== currentTurn, budget);
  const converted = messages.map((_, index) => (index < start ? [] : convert(index)));
  const sizes = converted.map(totalSize);
  let size = sizes.reduce((sum, each) => sum + each, 0);
  if (size <= budget) return { window, history: converted.flat(), byMessage: converted };

  const swap = (index: number, next: ModelMessage[]) => {
    size -= sizes[index]!;
    size += sizes[index] = totalSize(next);
    converted[index] = next;
  };
  const shortenUpTo = (end: number) => {
    shortenedBefore = Math.max(shortenedBefore, start);
    while (size > budget / 2 && shortenedBefore < end) {
      const index = shortenedBefore++;
      swap(index, convert(index));
    }
  };

  shortenUpTo(currentTurn);
  if (size > budget * 0.75) {
    while (start < currentTurn && (size > budget / 2 || messages[start]!.role !== 'user')) swap(start++, []);
  }
  if (size > budget && currentTurn < messages.length - 2) {
    shortenUpTo(messages.length - 1);
    // The files that the visitor is asking about go last.
    if (size > budget && currentTurn >= 0)
      swap(currentTurn, toModelMessages(messages[currentTurn]!, true, budget));
  }
  return { window: { ...window, start, shortenedBefore }, history: converted.flat(), byMessage: converted };
}
