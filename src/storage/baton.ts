import { newId } from '../agent/conversation.js';
import type { Handover } from '../agent/recovery.js';
import { isObject, parseJson, sleep } from '../shared/values.js';

interface Note {
  token: string;
  /** When the page went, in epoch milliseconds. */
  at: number;
  /** Names the tab from page to page. */
  tab: string;
  /** Set if a page began to claim this note, and went before it knew the answer. */
  claimant?: string;
}

const POLL_INTERVAL = 25;
const MAX_LATENESS = 1500;

/**
 * The right to go on with a tab's turn. A page writes it only as it goes, and the next page takes it away,
 * so a tab that is duplicated or opened by a script copies a `sessionStorage` without it. A copy made between
 * two pages does hold it, and so each one can also be claimed only once.
 */
export class Baton {
  tab = newId();
  #claiming?: Note;

  constructor(readonly key: string) {}

  /** Whether a note that was not there comes. A page from the cache shows before the last page has gone. */
  async arrivesLate(): Promise<boolean> {
    let waited = 0;
    while (!sessionStorage.getItem(this.key)) {
      if ((waited += POLL_INTERVAL) > MAX_LATENESS) return false;
      await sleep(POLL_INTERVAL);
    }
    return waited > 0;
  }

  async take(): Promise<Handover | undefined> {
    const found = parseJson(sessionStorage.getItem(this.key) ?? '');
    if (!isObject(found)) return undefined;
    sessionStorage.removeItem(this.key);
    const note = (this.#claiming = { claimant: newId(), ...(found as unknown as Note) });
    const isOurs = await import('./database.js')
      .then(({ claim }) => claim(note.token, note.claimant))
      // Without IndexedDB, holding the note has to be proof enough.
      .catch(() => true);
    this.#claiming = undefined;
    if (!isOurs) return undefined;
    this.tab = note.tab;
    return { age: Date.now() - note.at };
  }

  /** A note that came after this page had opened would let a copy of the tab go on with a later turn. */
  drop(): void {
    sessionStorage.removeItem(this.key);
  }

  /** Puts back a note that this page took and never got to use. */
  putBack(): void {
    if (this.#claiming) sessionStorage.setItem(this.key, JSON.stringify(this.#claiming));
  }

  pass(): void {
    sessionStorage.setItem(
      this.key,
      JSON.stringify({ token: newId(), at: Date.now(), tab: this.tab } satisfies Note),
    );
  }
}
