import { newId, type Conversation, type Message } from '../agent/conversation.js';
import { DELETED, LIFETIME, transact } from './database.js';
import {
  checkHead,
  decode,
  decodeMessage,
  encodeMessage,
  FORMAT_VERSION,
  headOf,
  StorageError,
  type ThreadSummary,
} from './format.js';

const TITLE_LENGTH = 80;

/** What this tab knows of the stored copy of one conversation. */
interface Link {
  threadId: string;
  revision?: string;
  saved: readonly Message[];
}

const messagesOf = (threadId: string, from = 0) => IDBKeyRange.bound([threadId, from], [threadId, Infinity]);

const feedbackOf = (message?: Message) => (message?.role === 'assistant' ? message.feedback : undefined);

const hasSameIds = (a: readonly Message[], b: readonly Message[]) =>
  a.length === b.length && a.every(({ id }, index) => id === b[index]!.id);

function titleOf({ messages }: Conversation) {
  const first = messages.find((message) => message.role === 'user');
  return Array.from((first?.content || first?.attachments?.[0]?.name || '').slice(0, TITLE_LENGTH * 2))
    .slice(0, TITLE_LENGTH)
    .join('');
}

/**
 * One owner's threads in IndexedDB. Tabs never overwrite each other: a tab that finds its thread changed by
 * another carries on in a copy.
 */
export class Threads {
  readonly #links = new Map<string, Link>();
  #work: Promise<unknown> = Promise.resolve();

  constructor(
    readonly owner: string,
    readonly tab: string,
  ) {}

  /** The id under which a conversation is stored, which differs from its own once it has been copied. */
  idOf(conversationId: string): string {
    return this.#links.get(conversationId)?.threadId ?? conversationId;
  }

  list(): Promise<ThreadSummary[]> {
    return this.#next(['threads'], 'readonly', async (transaction) => {
      const rows = await transaction.objectStore('threads').index('owner').getAll(this.owner);
      return rows
        .filter((row) => 'head' in row)
        .map(({ id, title, updatedAt }) => ({ id, title, updatedAt }))
        .sort((a, b) => b.updatedAt - a.updatedAt);
    });
  }

  /** `isWanted` is asked after the read. The caller must then show the result, since later saves build on it. */
  async open(id: string, isWanted = () => true): Promise<Conversation | undefined> {
    const found = await this.#read(id);
    if (!found || !isWanted()) return undefined;
    // This tab may have a copy of the thread under the same id, still being saved, so this one needs a new id.
    const conversation = { ...found.conversation, id: this.idOf(id) === id ? id : newId() };
    const { revision } = found.row;
    this.#links.set(conversation.id, { threadId: id, revision, saved: conversation.messages });
    return conversation;
  }

  /** Pairs the tab's own record with its thread, and returns whichever of the two is ahead. */
  async adopt(own: Conversation, threadId = own.id): Promise<Conversation> {
    const found = await this.#read(threadId);
    const stored = found?.conversation.messages ?? [];
    const isOurs = found?.row.writer === this.tab;
    const holdsOurs = stored[own.messages.length - 1]?.id === own.messages.at(-1)?.id;
    if (found && !isOurs && holdsOurs && !own.turn) return (await this.open(threadId)) ?? own;
    // The last page may have gone before its last write, so that one is made again.
    const saved = isOurs
      ? own.messages.filter(({ id }, index) => index < stored.length - 1 && id === stored[index]!.id)
      : [];
    this.#links.set(own.id, { threadId, revision: isOurs ? found.row.revision : undefined, saved });
    return own;
  }

  save(conversation: Conversation): Promise<void> {
    return this.#next(['threads', 'messages'], 'readwrite', async (transaction) => {
      const link: Link = this.#links.get(conversation.id) ?? { threadId: conversation.id, saved: [] };
      const [threads, records] = [transaction.objectStore('threads'), transaction.objectStore('messages')];
      const row = await threads.get(link.threadId);
      const isInStep = !!row && 'head' in row && row.revision === link.revision;
      const { messages } = conversation;
      const last = row && !isInStep && (await records.get([link.threadId, messages.length - 1]));
      const addsNothing =
        hasSameIds(messages, link.saved) || (!!last && decodeMessage(last).id === messages.at(-1)!.id);
      if (row && !isInStep && !conversation.turn && addsNothing) {
        // A rating, or a message that both tabs were given, is no reason for a copy or to undo a deletion.
        for (const [index, message] of messages.entries()) {
          const feedback = feedbackOf(message);
          if (feedback === feedbackOf(link.saved[index])) continue;
          const record = await records.get([link.threadId, index]);
          const stored = record && decodeMessage(record);
          if (stored && stored.id === message.id)
            await records.put(JSON.stringify({ ...stored, feedback }), [link.threadId, index]);
        }
        link.saved = messages;
        return;
      }
      const id = row && !isInStep ? newId() : link.threadId;
      const revision = newId();
      const { owner, tab: writer } = this;
      const head = { ...headOf(conversation), id };
      await Promise.all([
        threads.put({
          id,
          owner,
          writer,
          revision,
          head,
          title: titleOf(conversation),
          updatedAt: Date.now(),
        }),
        ...messages.flatMap((message, index) =>
          isInStep && message === link.saved[index] ? [] : records.put(encodeMessage(message), [id, index]),
        ),
        records.delete(messagesOf(id, messages.length)),
        transaction.done,
      ]);
      this.#links.set(conversation.id, { threadId: id, revision, saved: messages });
    });
  }

  delete(id: string): Promise<void> {
    return this.#next(['threads', 'messages'], 'readwrite', async (transaction) => {
      const threads = transaction.objectStore('threads');
      const now = Date.now();
      const tombstones = await threads.index('owner').getAll(DELETED);
      await Promise.all([
        ...tombstones.flatMap((old) => (old.updatedAt < now - LIFETIME ? threads.delete(old.id) : [])),
        threads.put({ id, owner: DELETED, updatedAt: now }),
        transaction.objectStore('messages').delete(messagesOf(id)),
      ]);
    });
  }

  /** A thread may also be missing because the browser has evicted the database. */
  wasDeleted(id: string): Promise<boolean> {
    return this.#next(['threads', 'claims'], 'readonly', async (transaction) => {
      const row = await transaction.objectStore('threads').get(id);
      // Version 0.1.0 recorded deletions in `claims`.
      return row ? row.owner === DELETED : !!(await transaction.objectStore('claims').get(`deleted ${id}`));
    });
  }

  async export(id: string): Promise<string> {
    const found = await this.#read(id);
    if (!found) throw new StorageError('storage-damaged');
    const { row, conversation } = found;
    const updatedAt = new Date(row.updatedAt).toISOString();
    return JSON.stringify(
      { version: FORMAT_VERSION, title: row.title, updatedAt, messages: conversation.messages },
      null,
      2,
    );
  }

  #read(id: string) {
    return this.#next(['threads', 'messages'], 'readonly', async (transaction) => {
      const [row, records] = await Promise.all([
        transaction.objectStore('threads').get(id),
        transaction.objectStore('messages').getAll(messagesOf(id)),
      ]);
      if (row?.owner !== this.owner || !('head' in row)) return undefined;
      checkHead(row.head);
      return { row, conversation: decode(row.head, (index) => records[index]) };
    });
  }

  /** One piece of work at a time, in the order asked. */
  readonly #next: typeof transact = (stores, mode, work) => {
    const result = this.#work.then(() => transact(stores, mode, work));
    this.#work = result.catch(() => {});
    return result;
  };
}
