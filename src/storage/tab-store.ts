import type { Conversation, Message, UserMessage } from '../agent/conversation.js';
import { parseJson, sleep } from '../shared/values.js';
import {
  checkHead,
  decode,
  decodeMessage,
  encodeMessage,
  headOf,
  problemOf,
  StorageError,
  type Problem,
} from './format.js';
import { MAX_SIZE, StorageQuota } from './storage-quota.js';
import type { NamedMessage, SegmentRef } from './segments.js';

const MESSAGES_PER_TASK = 100;

/** Messages by the names of their records: an index in the transcript, or the id of one in the queue. */
const byName = ({ messages, queue }: Conversation): NamedMessage[] => [
  ...messages.entries(),
  ...queue.map((message): NamedMessage => [message.id, message]),
];

/** A head cannot move out to a segment, so it only names the queued messages, which may hold files. */
const encodeHead = (conversation: Conversation, segments: SegmentRef[]) =>
  JSON.stringify({ ...headOf(conversation), queue: conversation.queue.map(({ id }) => id), segments });

/** One tab's conversation: in `sessionStorage`, with what does not fit there in encrypted segments. */
export class TabStore {
  records: StorageQuota;
  /** Whether the record holds everything that was last given to `save`. */
  isCurrent = true;

  readonly #prefix: string;
  readonly #report: (problem: Problem) => void;
  #saved = new Map<number | string, Message>();
  #segments: SegmentRef[] = [];
  #latest?: Conversation;
  #moving?: Promise<void>;

  constructor(prefix: string, report: (problem: Problem) => void) {
    this.#prefix = prefix;
    this.#report = report;
    this.records = new StorageQuota(`${prefix}0:`);
  }

  /** A record that cannot be read is left as it is, and the conversation goes into the next slot. */
  async load(): Promise<Conversation | undefined> {
    let problem: Problem | undefined;
    for (let slot = 0; ; slot++) {
      const records = (this.records = new StorageQuota(`${this.#prefix}${slot}:`));
      const text = records.get('head');
      if (text === null) {
        if (problem) this.#report(problem);
        return undefined;
      }
      try {
        const head: unknown = parseJson(text);
        checkHead(head);
        const { segments, queue } = head as unknown as { segments: SegmentRef[]; queue: string[] };
        const moved = segments.length
          ? await (await import('./segments.js')).readSegments(segments)
          : undefined;
        const read = (name: number | string) => records.get(name) ?? moved?.get(name);
        const conversation = decode(head, read);
        conversation.queue = queue.map((id) => decodeMessage(read(id)) as UserMessage);
        this.#segments = segments;
        this.#saved = new Map(byName(conversation));
        return conversation;
      } catch (error) {
        problem = error instanceof StorageError ? error.problem : 'storage-damaged';
      }
    }
  }

  clear(): void {
    this.records.clear();
    this.#saved.clear();
    this.#segments = [];
    this.#latest = undefined;
    this.isCurrent = true;
  }

  /** Writes synchronously and cancels later writes, because the next page may own the record by then. */
  close(conversation: Conversation | undefined): void {
    this.#latest = undefined;
    if (conversation) this.#write(conversation);
  }

  /** Writes what changed. It is synchronous unless a great deal has, or messages have to move out. */
  save(conversation: Conversation): void | Promise<void> {
    this.#latest = conversation;
    const hasMore = this.#write(conversation, MESSAGES_PER_TASK);
    if (hasMore) return sleep().then(() => this.#latest && this.save(this.#latest));
    if (this.isCurrent && !this.records.isCrowded) return;
    this.#moving ??= this.#moveOut()
      .catch((error: unknown) => {
        if (!this.isCurrent) this.#report(problemOf(error));
      })
      .finally(() => (this.#moving = undefined));
    // Whoever waits goes on in a task of its own, since the move's last one is long already.
    return this.isCurrent ? undefined : this.#moving.then(() => sleep());
  }

  /** The head goes last, and only if every message is in place, so the record is never half written. */
  #write(conversation: Conversation, limit = Infinity): 'more' | undefined {
    this.isCurrent = false;
    const changed = byName(conversation).filter(([name, message]) => message !== this.#saved.get(name));
    // What cannot fit goes straight to segments.
    if (changed.reduce((size, [, { content }]) => size + content.length, 0) > MAX_SIZE) return;
    for (const [name, message] of changed) {
      if (!limit--) return 'more';
      if (!this.records.set(name, encodeMessage(message))) return;
      this.#saved.set(name, message);
    }
    if (!this.records.set('head', encodeHead(conversation, this.#segments))) return;
    if (this.#saved.size > conversation.messages.length + conversation.queue.length) {
      const named = new Map(byName(conversation));
      for (const name of this.#saved.keys()) if (!named.has(name)) this.records.delete(name);
      this.#saved = named;
    }
    this.isCurrent = true;
  }

  async #moveOut() {
    const { writeSegments } = await import('./segments.js');
    // A message may change while its segment is being written, and then there is another round.
    do {
      const conversation = this.#latest;
      if (!conversation) return;
      const moving = byName(conversation).filter(
        ([name, message]) => message !== this.#saved.get(name) || this.records.get(name) !== null,
      );
      if (!moving.length) throw new StorageError('storage-full');
      const written = await writeSegments(moving);
      if (this.#latest?.id !== conversation.id) continue;

      // Only a head that names the segments makes it safe to free the records.
      const moved = new Set(moving.map(([name]) => `${name}`));
      const kept = this.records
        .names()
        .flatMap((name) => (moved.has(name) ? [[name, this.records.get(name)!] as const] : []));
      const segments = [...this.#segments, ...written];
      for (const [name] of kept) this.records.delete(name);
      if (!this.records.set('head', encodeHead(conversation, segments))) {
        for (const [name, record] of kept) this.records.set(name, record);
        throw new StorageError('storage-full');
      }
      this.#segments = segments;
      for (const [name, message] of moving) this.#saved.set(name, message);
      this.#write(this.#latest);
    } while (!this.isCurrent);
  }
}
