/**
 * What a tab moved out of `sessionStorage`: messages and unsent files. IndexedDB outlives the tab, so they
 * are encrypted with a key that does not. A segment never changes, which lets copies of a tab share it.
 */
import { newId, type Attachment, type Message } from '../agent/conversation.js';
import { sweep, transact } from './database.js';
import { encodeMessage, StorageError } from './format.js';

export interface SegmentRef {
  id: string;
  key: string;
}

export type NamedMessage = [name: number | string, message: Message];
type Records = [name: number | string, record: string][];

const DAY = 24 * 3600_000;

/** Characters in one segment. Encoding many more would hold the page up. */
const SEGMENT_SIZE = 500_000;

export async function writeSegments(messages: NamedMessage[]): Promise<SegmentRef[]> {
  const refs: SegmentRef[] = [];
  for (let next = 0; next < messages.length;) {
    const records: Records = [];
    for (let size = 0; size < SEGMENT_SIZE && next < messages.length;) {
      const [name, message] = messages[next++]!;
      const record = encodeMessage(message);
      records.push([name, record]);
      size += record.length;
    }
    refs.push(await writeSegment(records));
  }
  return refs;
}

async function writeSegment(records: Records): Promise<SegmentRef> {
  const key = await crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt']);
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const data = await crypto.subtle.encrypt(
    { name: 'AES-GCM', iv },
    key,
    new TextEncoder().encode(JSON.stringify(records)),
  );
  const id = newId();
  await transact(['segments'], 'readwrite', async (transaction) => {
    await transaction.objectStore('segments').put({ at: Date.now(), iv, data }, id);
    await sweep(transaction, 'segments');
  });
  return { id, key: (await crypto.subtle.exportKey('jwk', key)).k! };
}

/** The records by name. A later segment's record replaces an earlier one's. */
export async function readSegments(refs: SegmentRef[]): Promise<Map<number | string, string>> {
  const segments = await transact(['segments'], 'readwrite', (transaction) => {
    const store = transaction.objectStore('segments');
    const use = async ({ id, key }: SegmentRef) => {
      const segment = await store.get(id);
      if (!segment) throw new StorageError('storage-damaged');
      if (segment.at < Date.now() - DAY) await store.put({ ...segment, at: Date.now() }, id);
      return { ...segment, k: key };
    };
    return Promise.all(refs.map(use));
  });
  const decrypt = async ({ k, iv, data }: (typeof segments)[number]) => {
    const key = await crypto.subtle.importKey('jwk', { kty: 'oct', k }, 'AES-GCM', false, ['decrypt']);
    const plain = await crypto.subtle.decrypt({ name: 'AES-GCM', iv }, key, data);
    return JSON.parse(new TextDecoder().decode(plain)) as Records;
  };
  return new Map((await Promise.all(segments.map(decrypt))).flat());
}

/** Returns the text that `readFiles` takes. */
export const writeFiles = async (files: readonly Attachment[]): Promise<string> =>
  JSON.stringify(await writeSegment([['files', JSON.stringify(files)]]));

export async function readFiles(ref: string): Promise<Attachment[]> {
  const records = await readSegments([JSON.parse(ref) as SegmentRef]);
  return JSON.parse(records.get('files')!) as Attachment[];
}
