/** The saved form of a conversation: one head, and one record for each message. See docs/history.md. */
import type { Attachment, Conversation, Message } from '../agent/conversation.js';
import { isObject, parseJson, shorten } from '../shared/values.js';

export const FORMAT_VERSION = 1;

/** Far more than the model is ever given of one result. */
const MAX_STORED_RESULT = 200_000;

export type Head = Omit<Conversation, 'messages'> & { version: number; count: number };

/** What the visitor has written and attached, but not sent. */
export interface Draft {
  text: string;
  files: readonly Attachment[];
}

export interface ThreadSummary {
  id: string;
  /** The start of its first message. */
  title: string;
  /** Epoch milliseconds. */
  updatedAt: number;
}

/** A record that is damaged, or from a newer version, is left untouched. */
export type Problem = 'storage-full' | 'storage-blocked' | 'storage-damaged' | 'storage-newer';

export class StorageError extends Error {
  constructor(readonly problem: Problem) {
    super(problem);
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof StorageError) return error.problem;
  const { name } = error as Error;
  return name === 'QuotaExceededError'
    ? 'storage-full'
    : name === 'VersionError'
      ? 'storage-newer'
      : 'storage-blocked';
}

export const headOf = ({ messages, ...rest }: Conversation): Head => ({
  version: FORMAT_VERSION,
  count: messages.length,
  ...rest,
});

export function encodeMessage(message: Message): string {
  const calls = message.role === 'assistant' && message.calls;
  if (!calls) return JSON.stringify(message);
  const kept = calls.map((call) =>
    'result' in call ? { ...call, result: shorten(call.result, MAX_STORED_RESULT) } : call,
  );
  return JSON.stringify({ ...message, calls: kept });
}

export function checkHead(head: unknown): asserts head is Head {
  if (isObject(head) && Number(head.version) > FORMAT_VERSION) throw new StorageError('storage-newer');
  const isSound =
    isObject(head) &&
    head.version === FORMAT_VERSION &&
    typeof head.id === 'string' &&
    Number.isInteger(head.count) &&
    isObject(head.window) &&
    [head.queue, head.grants, head.offered].every(Array.isArray);
  if (!isSound) throw new StorageError('storage-damaged');
}

export function decodeMessage(record: string | null | undefined): Message {
  const message = parseJson(record ?? '');
  const isSound =
    isObject(message) &&
    typeof message.id === 'string' &&
    typeof message.content === 'string' &&
    (message.role === 'user' || message.role === 'assistant') &&
    [message.calls ?? [], message.attachments ?? []].every(
      (list) => Array.isArray(list) && list.every(isObject),
    );
  if (!isSound) throw new StorageError('storage-damaged');
  return message as unknown as Message;
}

/** Fields that this version does not know are kept. */
export function decode(head: Head, recordAt: (index: number) => string | null | undefined): Conversation {
  const { version: _version, segments: _segments, count, ...fields } = head as Head & { segments?: unknown };
  const messages: Message[] = [];
  while (messages.length < count) messages.push(decodeMessage(recordAt(messages.length)));
  return { ...fields, messages };
}
