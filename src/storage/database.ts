import { openDB, unwrap, type DBSchema, type IDBPTransaction, type StoreNames } from 'idb';
import { abortable } from '../shared/values.js';
import { StorageError, type Head, type ThreadSummary } from './format.js';

export interface ThreadRow extends ThreadSummary {
  /** The widget and the user that it belongs to. */
  owner: string;
  /** The tab that wrote last, and a token that changes with each write. */
  writer: string;
  revision: string;
  head: Head;
}

/** Takes a deleted thread's place for a while, so that other tabs learn of the deletion. */
interface Tombstone {
  id: string;
  owner: typeof DELETED;
  updatedAt: number;
}

export const DELETED = 'deleted';

interface Schema extends DBSchema {
  threads: { key: string; value: ThreadRow | Tombstone; indexes: { owner: string } };
  messages: { key: [thread: string, index: number]; value: string };
  /** Encrypted messages that did not fit in a tab's `sessionStorage`. */
  segments: {
    key: string;
    value: { at: number; iv: BufferSource; data: ArrayBuffer };
    indexes: { at: number };
  };
  /** Which page took each handover. */
  claims: { key: string; value: { at: number; claimant: string }; indexes: { at: number } };
}

type Name = StoreNames<Schema>;
type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, Name[], Mode>;

/** Segments, claims and tombstones outlive their tab, and are removed when they have been unused for this long. */
export const LIFETIME = 30 * 24 * 3600_000;

const NAME = 'webmcp-chat';
const VERSION = 1;

/** How long the database may take to answer at all, in steps, so that a busy page does not use the time up. */
const PATIENCE = { steps: 20, duration: 250 };

/** Rejects with a `StorageError` if there is no answer, as when a frozen page of the site holds a lock. */
function inTime<Result>(answer: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    let steps = 0;
    const timer = setInterval(() => {
      if (++steps < PATIENCE.steps) return;
      clearInterval(timer);
      reject(new StorageError('storage-blocked'));
    }, PATIENCE.duration);
    void answer.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

/** Opening the database would create it, and nothing may be stored before the chat is used. */
export const hasDatabase = async (): Promise<boolean> =>
  (await inTime(indexedDB.databases())).some(({ name, version }) => name === NAME && version);

function createStores(empty: IDBDatabase) {
  empty.createObjectStore('threads', { keyPath: 'id' }).createIndex('owner', 'owner');
  empty.createObjectStore('messages');
  empty.createObjectStore('segments').createIndex('at', 'at');
  empty.createObjectStore('claims').createIndex('at', 'at');
}

/** WebKit freezes a page for the back/forward cache with its locks held, and every other page then waits for them. */
let mayFreezeCreation = globalThis.navigator?.vendor?.startsWith('Apple');

/** A page cannot call off the creation of a database, but it can remove a frame that began it. */
async function createInFrame(signal: AbortSignal) {
  signal.throwIfAborted();
  const holder = document.createElement('div');
  holder.style.display = 'none';
  // In a shadow root, the frame is not among the page's `frames`.
  const frame = holder.attachShadow({ mode: 'closed' }).appendChild(document.createElement('iframe'));
  document.documentElement.append(holder);
  signal.addEventListener('abort', () => holder.remove());
  try {
    const request = frame.contentWindow!.indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => createStores(request.result);
    // The page's own attempt, which follows, reports an error.
    const ended = new Promise((resolve) => (request.onsuccess = request.onerror = resolve));
    await abortable(ended, signal);
  } finally {
    holder.remove();
  }
}

async function open(signal: AbortSignal) {
  if (mayFreezeCreation && !(await hasDatabase())) await createInFrame(signal);
  mayFreezeCreation = false;
  return openDB<Schema>(NAME, VERSION, { upgrade: (empty) => createStores(unwrap(empty)) });
}

/**
 * Opens the database for one transaction, and resolves when that has been committed. `work` may await only its
 * requests. It is rolled back if it fails, or if the page goes into the back/forward cache first.
 */
export async function transact<Mode extends 'readonly' | 'readwrite', Result>(
  stores: Name[],
  mode: Mode,
  work: (transaction: Transaction<Mode>) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController();
  const onHide = ({ persisted }: PageTransitionEvent) => persisted && cancel.abort();
  addEventListener('pagehide', onHide);
  const opening = open(cancel.signal);
  try {
    const database = await inTime(opening);
    cancel.signal.throwIfAborted();
    const transaction = database.transaction(stores, mode);
    cancel.signal.addEventListener('abort', () => {
      try {
        transaction.abort();
      } catch {
        // It has ended already.
      }
    });
    // A first request is answered once the transaction has its locks. From then on, it may take as long as it needs.
    const started = inTime(transaction.objectStore(stores[0]!).getKey(''));
    const [result] = await Promise.all([work(transaction), started, transaction.done]);
    return result;
  } catch (error) {
    cancel.abort();
    throw error;
  } finally {
    removeEventListener('pagehide', onHide);
    // A connection left open would hold up a newer version in another tab.
    opening.then((database) => database.close()).catch(() => {});
  }
}

export async function sweep(
  transaction: Transaction<'readwrite'>,
  name: 'segments' | 'claims',
): Promise<void> {
  const store = transaction.objectStore(name);
  const expired = await store.index('at').getAllKeys(IDBKeyRange.upperBound(Date.now() - LIFETIME));
  await Promise.all(expired.map((key) => store.delete(key)));
}

/** Whether this claimant is the first to take the handover. Copies of a tab hold the same one. */
export const claim = (token: string, claimant: string): Promise<boolean> =>
  transact(['claims'], 'readwrite', async (transaction) => {
    const claims = transaction.objectStore('claims');
    const [first] = await Promise.all([claims.get(token), sweep(transaction, 'claims')]);
    if (!first) await claims.put({ at: Date.now(), claimant }, token);
    return !first || first.claimant === claimant;
  });
