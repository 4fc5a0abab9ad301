import type { MessageInput } from '../agent/check-messages.js';
import type { Attachment, Feedback, Message } from '../agent/conversation.js';
import type { HistoryBinding as Chat } from './history-binding.js';
import { seedReplaces } from './seed.js';
import type { Draft, Tagged } from './state.js';

type OnCall = { callId: string };
type OnMessage = { messageId: string };
type OnThread = { id: string };
type Written = { text: string; attachments?: Attachment[] };
type Transcript = { messages: readonly Message[] };

/** Everything that can be asked of a chat. The second parameter is the command, which is plain data. */
const HANDLERS = {
  /** Resolves when the message's turn has ended. */
  send: ({ agent }: Chat, { text, attachments }: Written) => agent.send(text, attachments),
  addMessage: ({ agent }: Chat, { message }: { message: MessageInput }) => agent.addMessage(message),
  edit: ({ agent }: Chat, to: OnMessage & Written) => agent.edit(to.messageId, to.text, to.attachments),
  unqueue: ({ agent }: Chat, { messageId }: OnMessage) => agent.unqueue(messageId),
  rate: ({ agent }: Chat, to: OnMessage & { feedback?: Feedback }) => agent.rate(to.messageId, to.feedback),
  stop: ({ agent }: Chat) => agent.stop(),
  resume: ({ agent }: Chat) => agent.resume(),
  regenerate: ({ agent }: Chat) => agent.regenerate(),
  approve: ({ agent }: Chat, { callId, always }: OnCall & { always: boolean }) =>
    agent.approve(callId, always),
  approveAll: ({ agent }: Chat, { callId }: OnCall) => agent.approveAll(callId),
  deny: ({ agent }: Chat, { callId }: OnCall) => agent.deny(callId),
  cancel: ({ agent }: Chat, { callId }: OnCall) => agent.cancel(callId),
  setDraft: (chat: Chat, { draft }: { draft: Draft }) => chat.setDraft(draft),
  reset: (chat: Chat, { messages }: Transcript) => chat.reset(messages),
  newChat: (chat: Chat) => chat.newChat(),
  seed: (chat: Chat, { messages }: Transcript) =>
    seedReplaces(messages, chat.agent.messages) && chat.reset(messages),
  dismissNotice: (chat: Chat) => chat.dismissNotice(),
  listThreads: ({ history }: Chat) => history?.threadSync?.refresh(),
  openThread: (chat: Chat, { id }: OnThread) => chat.openThread(id),
  deleteThread: (chat: Chat, { id }: OnThread) => chat.deleteThread(id),
  /** Resolves with the thread as JSON text. */
  exportThread: ({ history }: Chat, { id }: OnThread) => history!.threadSync!.threads.export(id),
};

type FieldsOf<Handler> = Handler extends (chat: Chat, fields: infer Fields) => unknown ? Fields : never;
export type Command = Tagged<{ [Type in keyof typeof HANDLERS]: FieldsOf<(typeof HANDLERS)[Type]> }>;
export type Dispatch = (command: Command) => Promise<unknown>;

export const runCommand = (chat: Chat, command: Command): unknown =>
  HANDLERS[command.type](chat, command as never);
