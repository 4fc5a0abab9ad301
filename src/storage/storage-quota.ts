/** Characters that we keep in `sessionStorage` at most, and the quota that browsers give an origin. */
export const MAX_SIZE = 500_000;
const QUOTA = 5_000_000;

/** Our keys in `sessionStorage`, kept within a share of its quota. Writes are synchronous, so they finish before a navigation. */
export class StorageQuota {
  #sizes?: Map<string, number>;
  #size = 0;
  #room = 0;

  constructor(readonly prefix: string) {}

  get(name: string | number): string | null {
    return sessionStorage.getItem(this.prefix + name);
  }

  /** Returns false if the value would exceed our share, or the storage is full. */
  set(name: string | number, value: string): boolean {
    const sizes = this.#measure();
    const key = this.prefix + name;
    const size = key.length + value.length;
    const total = this.#size - (sizes.get(key) ?? 0) + size;
    if (total > this.#room && total > this.#size) return false;
    try {
      sessionStorage.setItem(key, value);
    } catch (error) {
      if ((error as Error).name === 'QuotaExceededError') return false;
      throw error;
    }
    sizes.set(key, size);
    this.#size = total;
    return true;
  }

  delete(name: string | number): void {
    const key = this.prefix + name;
    sessionStorage.removeItem(key);
    this.#size -= this.#sizes?.get(key) ?? 0;
    this.#sizes?.delete(key);
  }

  names(): string[] {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(this.prefix));
    return keys.map((key) => key.slice(this.prefix.length));
  }

  clear(): void {
    for (const name of this.names()) this.delete(name);
  }

  /** Whether messages should move out, so that the next write still has room. */
  get isCrowded(): boolean {
    return this.#size > this.#room * 0.8;
  }

  #measure() {
    if (this.#sizes) return this.#sizes;
    const sizes = new Map<string, number>();
    let others = 0;
    for (const [key, value] of Object.entries<string>(sessionStorage)) {
      const size = key.length + value.length;
      if (key.startsWith(this.prefix)) {
        sizes.set(key, size);
        this.#size += size;
      } else others += size;
    }
    // A quarter of what the host has left, so that it never runs out because of us.
    this.#room = Math.min(MAX_SIZE, (QUOTA - others) / 4);
    return (this.#sizes = sizes);
  }
}
