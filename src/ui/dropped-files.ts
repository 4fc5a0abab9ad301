import type { Attachment } from '../agent/conversation.js';
import type { PanelState } from './contract.js';

/** The files that the context budget keeps from the model. Those of the last message that it was asked about stay. */
function droppedFiles({ messages, window }: PanelState): Attachment[] {
  const end = window ? Math.max(window.start, window.shortenedBefore) : 0;
  const lastAsked = end && messages.findLastIndex(({ role }) => role === 'user');
  return messages
    .slice(0, Math.min(end, lastAsked))
    .flatMap((message) => (message.role === 'user' && message.attachments) || []);
}

/** The names of the files that the model lost sight of in this change. */
export function newlyDroppedFiles(before: PanelState, state: PanelState): string[] {
  const isSame = before.window === state.window && before.messages.length === state.messages.length;
  if (isSame || before.conversationId !== state.conversationId || !state.turn) return [];
  const known = new Set(droppedFiles(before));
  return droppedFiles(state).flatMap((file) => (known.has(file) ? [] : file.name));
}
