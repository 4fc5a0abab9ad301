import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Head, ThreadSummary } from './format.js';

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

export type Database = IDBPDatabase<Schema>;

/** Segments, claims and tombstones outlive their tab, and are removed when they have been unused for this long. */
export const LIFETIME = 30 * 24 * 3600_000;

const NAME = 'webmcp-chat';

/** Opening the database would create it, and nothing may be stored before the chat is used. */
export const hasDatabase = async (): Promise<boolean> =>
  (await indexedDB.databases()).some(({ name }) => name === NAME);

/** Opens the database for one piece of work. A connection left open would hold up a newer version in another tab. */
export async function withDatabase<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
  const database = await openDB<Schema>(NAME, 1, {
    upgrade(empty) {
      empty.createObjectStore('threads', { keyPath: 'id' }).createIndex('owner', 'owner');
      empty.createObjectStore('messages');
      empty.createObjectStore('segments').createIndex('at', 'at');
      empty.createObjectStore('claims').createIndex('at', 'at');
    },
  });
  try {
    return await work(database);
  } finally {
    database.close();
  }
}

export async function sweep(database: Database, store: 'segments' | 'claims'): Promise<void> {
  const expired = await database.getAllKeysFromIndex(
    store,
    'at',
    IDBKeyRange.upperBound(Date.now() - LIFETIME),
  );
  await Promise.all(expired.map((key) => database.delete(store, key)));
}

/** Whether this claimant is the first to take the handover. Copies of a tab hold the same one. */
export const claim = (token: string, claimant: string): Promise<boolean> =>
  withDatabase(async (database) => {
    const { store, done } = database.transaction('claims', 'readwrite');
    const first = await store.get(token);
    await Promise.all([first ?? store.put({ at: Date.now(), claimant }, token), done]);
    await sweep(database, 'claims');
    return !first || first.claimant === claimant;
  });
