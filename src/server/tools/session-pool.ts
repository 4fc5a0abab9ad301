const IDLE_MS = 10 * 60_000;

interface Closable {
  close(): Promise<void>;
}

interface Entry<Session> {
  key: string;
  visitor: string;
  session: Promise<Session>;
  calls: number;
  timer?: ReturnType<typeof setTimeout>;
}

export interface Lease<Session> {
  session: Promise<Session>;
  /** With `isBroken`, the next call gets a new session. */
  release(isBroken: boolean): void;
}

/** At most `size` sessions, each opened for one key and never used for another. */
export class SessionPool<Session extends Closable> {
  /** The least recently used is first. */
  readonly #entries = new Map<string, Entry<Session>>();

  constructor(private readonly size: number) {}

  /** Gives nothing if the pool is full of sessions with a call in progress. */
  lease(visitor: string, key: string, open: () => Promise<Session>): Lease<Session> | undefined {
    const entry = this.#entries.get(key) ?? this.#create(visitor, key, open);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    clearTimeout(entry.timer);
    entry.calls++;
    return {
      session: entry.session,
      release: (isBroken) => {
        entry.calls--;
        if (isBroken) return void this.#close(entry);
        if (entry.calls) return;
        entry.timer = setTimeout(() => void this.#close(entry), IDLE_MS);
        // On edge runtimes a timer is a number.
        entry.timer.unref?.();
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries.values()].map((entry) => this.#close(entry)));
  }

  #create(visitor: string, key: string, open: () => Promise<Session>): Entry<Session> | undefined {
    const own = [...this.#entries.values()].filter((entry) => entry.visitor === visitor);
    // One visitor gets half the pool at most, however many of their calls are in progress.
    const hasShare = own.length >= Math.ceil(this.size / 2);
    if (!hasShare && this.#entries.size < this.size) return { key, visitor, session: open(), calls: 0 };
    const spare = hasShare ? own.find(({ calls }) => !calls) : this.#spare();
    return spare && { key, visitor, session: this.#close(spare).then(open), calls: 0 };
  }

  /** The oldest idle session of the visitor who has most. */
  #spare(): Entry<Session> | undefined {
    const counts = new Map<string, number>();
    for (const { visitor } of this.#entries.values()) counts.set(visitor, (counts.get(visitor) ?? 0) + 1);
    const idle = [...this.#entries.values()].filter(({ calls }) => !calls);
    return idle.sort((a, b) => counts.get(b.visitor)! - counts.get(a.visitor)!)[0];
  }

  async #close(entry: Entry<Session>): Promise<void> {
    clearTimeout(entry.timer);
    if (this.#entries.get(entry.key) !== entry) return;
    this.#entries.delete(entry.key);
    await entry.session.then((session) => session.close()).catch(() => {});
  }
}
