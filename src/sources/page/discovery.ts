import type { Tool } from '../../agent/tool.js';
import { describeTools, type Listing } from './describe.js';
import { listingTimeout } from './dialect.js';
import { runtime } from './runtime.js';
import type { Sign } from './settling.js';

/** A burst of `toolchange` events is listed once, when it has been quiet for this long. */
const QUIET = 40;

interface Listeners {
  fromOrigins(): string[];
  onSign(sign: Sign): void;
  onChange(): void;
}

/** Keeps the list of the page's tools. A listing never rejects, and never hangs. */
export class Discovery {
  listing: Listing = { entries: new Map(), leftOut: [], homeOrigins: [origin] };
  tools: Tool[] = [];
  /** The name of the error with which the last listing failed. */
  failure?: string;

  readonly #listeners: Listeners;
  #started = 0;
  #applied = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(listeners: Listeners, signal: AbortSignal) {
    this.#listeners = listeners;
    const listSoon = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.list(), QUIET);
    };
    runtime()?.addEventListener('toolchange', listSoon, { signal });
  }

  async list(): Promise<Tool[]> {
    const context = runtime();
    if (!context) return [];
    clearTimeout(this.#timer);
    const number = ++this.#started;
    const fromOrigins = this.#listeners.fromOrigins();
    let failure: string | undefined;

    /** A listing that comes too late for its caller still counts, unless a newer one has come. */
    const attempt = (options: WebMCP.ModelContextGetToolOptions) =>
      new Promise<void>((resolve, reject) => {
        const timer = setTimeout(reject, listingTimeout(context), { name: 'TimeoutError' });
        context
          .getTools(options)
          .then((handles) => this.#apply(context, number, handles, options.fromOrigins ? undefined : failure))
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
      }).then(
        () => true,
        (error: Error) => !(failure ??= error.name),
      );
    // If other origins are what fails, the page's own tools still serve.
    const isListed = (fromOrigins.length && (await attempt({ fromOrigins }))) || (await attempt({}));
    if (!isListed) this.#apply(context, number, [], failure);
    return this.tools;
  }

  #apply(context: WebMCP.ModelContext, number: number, handles: WebMCP.Tool[], failure: string | undefined) {
    if (number < this.#applied) return;
    const before = this.listing.entries;
    this.failure = failure;
    this.listing = describeTools(context, handles, this.listing);
    const tools = (this.tools = Array.from(this.listing.entries.values(), ({ tool }) => tool));
    if (this.#applied && tools.some(({ key }) => !before.has(key))) this.#listeners.onSign('arrival');
    else if (tools.length < before.size) this.#listeners.onSign('removal');
    this.#applied = number;
    if (tools.length !== before.size || tools.some((tool) => before.get(tool.key)?.tool !== tool)) {
      this.#listeners.onChange();
    }
  }
}
