/**
 * What assigning `messages` does. Usually it starts a new conversation. But messages that are set while the
 * page starts, and a greeting that is set before the visitor has written on this page, are only a seed: they
 * must not replace a saved conversation.
 */
import type { MessageInput } from '../agent/check-messages.js';

type Messages = readonly MessageInput[];

export const isGreeting = (messages: Messages) =>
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
