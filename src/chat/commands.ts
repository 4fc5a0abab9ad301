import type { Attachment, Feedback, Message } from '../agent/conversation.js';
import type { Draft, Tagged } from './state.js';

/** Everything that can be asked of a chat, as plain data. */
export type Command = Tagged<{
  /** Resolves when the message's turn has ended. */
  send: { text: string; attachments?: Attachment[] };
  /** Takes a queued message back. */
  unqueue: { messageId: string };
  stop: {};
  /** Continue after a pause, and Retry after a failure. */
  resume: {};
  regenerate: {};
  edit: { messageId: string; text: string; attachments: Attachment[] };
  approve: { callId: string; always: boolean };
  approveAll: { callId: string };
  deny: { callId: string };
  cancel: { callId: string };
  rate: { messageId: string; feedback: Feedback | undefined };
  setDraft: { draft: Draft };
  /** Starts a new conversation. */
  reset: { messages: readonly Message[] };
  /** As `reset`, unless the current conversation should go on. See `seed.ts`. */
  seed: { messages: readonly Message[] };
  dismissNotice: {};
  /** Reads `threads` again, which other tabs may have changed. */
  listThreads: {};
  openThread: { id: string };
  deleteThread: { id: string };
  /** Resolves with the thread as JSON text. */
  exportThread: { id: string };
}>;

export type Dispatch = (command: Command) => Promise<unknown>;
