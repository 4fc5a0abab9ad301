import { newId } from '../agent/conversation.js';
import type { Handover } from '../agent/recovery.js';
import { isObject, parseJson, sleep } from '../shared/values.js';
import { StorageError } from './format.js';

interface StoredToken {
  token: string;
  /** When the page went, in epoch milliseconds. */
  at: number;
  /** Identifies the tab from page to page. */
  tab: string;
  /** Set if a page began to claim the token, and unloaded before it knew the result. */
  claimant?: string;
}

const POLL_INTERVAL = 25;
const MAX_LATENESS = 1500;

/**
 * The right to continue a tab's turn. A page writes the token as it unloads, and the next page removes it, so a
 * duplicated tab copies a `sessionStorage` without it. A copy made between two pages does have it, so each token
 * must also be claimed in IndexedDB, which works only once.
 */
export class HandoverToken {
  tab = newId();
  #claiming?: StoredToken;

  constructor(readonly key: string) {}

  /** Waits for a missing token, and returns whether it came. A cached page shows before the previous one has unloaded. */
  async arrivesLate(): Promise<boolean> {
    let waited = 0;
    while (!sessionStorage.getItem(this.key)) {
      if ((waited += POLL_INTERVAL) > MAX_LATENESS) return false;
      await sleep(POLL_INTERVAL);
    }
    return waited > 0;
  }

  /** Rejects if the database does not answer, because a copy of the tab may then have the token too. */
  async take(): Promise<Handover | undefined> {
    const found = parseJson(sessionStorage.getItem(this.key) ?? '');
    if (!isObject(found)) return undefined;
    sessionStorage.removeItem(this.key);
    const stored = (this.#claiming = { claimant: newId(), ...(found as unknown as StoredToken) });
    const isOurs = await import('./database.js')
      .then(({ claim }) => claim(stored.token, stored.claimant))
      .catch((error: unknown) => {
        if (error instanceof StorageError) throw error;
        // Without IndexedDB, holding the token has to be proof enough.
        return true;
      })
      .finally(() => (this.#claiming = undefined));
    if (!isOurs) return undefined;
    this.tab = stored.tab;
    return { age: Date.now() - stored.at };
  }

  /** A token that came after this page had opened would let a copy of the tab go on with a later turn. */
  drop(): void {
    sessionStorage.removeItem(this.key);
  }

  /** Puts back a token that this page took and never got to use. */
  putBack(): void {
    if (this.#claiming) sessionStorage.setItem(this.key, JSON.stringify(this.#claiming));
  }

  pass(): void {
    sessionStorage.setItem(
      this.key,
      JSON.stringify({ token: newId(), at: Date.now(), tab: this.tab } satisfies StoredToken),
    );
  }
}
