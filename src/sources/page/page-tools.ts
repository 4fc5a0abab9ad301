import type { JsonObject, ToolRecord } from '../../agent/conversation.js';
import { lazy } from '../../shared/lazy.js';
import type { Execution, Tool, ToolSource } from '../../agent/tool.js';
import { sleep } from '../../shared/values.js';
import { Discovery } from './discovery.js';
import { pageDocument } from './frames.js';
import { routeOf, watchNavigation } from './navigation.js';
import { parseOrigins, type ParsedOrigins } from './origins.js';
import { Settling, type Sign } from './settling.js';

export interface PageToolsOptions {
  /** Origins whose exposed tools are used. Read for each listing. */
  fromOrigins?: () => string | readonly string[] | null | undefined;
  /** The page that the visitor is on, if it is not this document. */
  pageUrl?: () => string | undefined;
  /** That page's route, as any text that changes with it. */
  route?: () => Promise<string>;
  /** Gives a function that tells whether that page has opened a dialog since. */
  watchDialogs?: () => () => boolean;
  onChange?: () => void;
}

const POLL_INTERVAL = 25;
/** The longest wait for a page whose tools never stop changing. */
const MAX_WAIT = 3000;

const openDialogs = () => [...pageDocument().querySelectorAll('dialog:modal')];

export const loadExecution = lazy(() => import('./execute.js'));

/** `document.modelContext` as the agent's source of tools. */
export class PageTools implements ToolSource {
  readonly settling = new Settling();
  readonly discovery: Discovery;
  /** The keys of forms that were filled in and wait for the visitor. */
  readonly unsentForms = new Set<string>();

  readonly #options: PageToolsOptions;
  readonly #life = new AbortController();
  /** Those that were open before the call began, such as one around the chat, do not wait for its sake. */
  #oldDialogs: Element[] = [];
  #isHostAsking?: () => boolean;

  constructor(options: PageToolsOptions = {}) {
    this.#options = options;
    const { signal } = this.#life;
    const onSign = (sign: Sign) => this.settling.notice(sign);
    const onChange = () => options.onChange?.();
    this.discovery = new Discovery({ fromOrigins: () => this.fromOrigins.origins, onSign, onChange }, signal);
    watchNavigation(pageDocument().defaultView!, onSign, signal);
  }

  get fromOrigins(): ParsedOrigins {
    return parseOrigins(this.#options.fromOrigins?.());
  }

  get pageUrl(): string {
    return this.#options.pageUrl?.() ?? pageDocument().URL;
  }

  async route(): Promise<string> {
    return this.#options.route?.() ?? routeOf(this.pageUrl);
  }

  dispose(): void {
    this.#life.abort();
  }

  list(): Promise<Tool[]> {
    return this.discovery.list();
  }

  async listSettled(signal: AbortSignal, wantedKey?: string): Promise<Tool[]> {
    const { settling, discovery } = this;
    const started = performance.now();
    const isWaiting = () => {
      const mayWait = performance.now() - started < MAX_WAIT;
      const isMissing = !!wantedKey && settling.isNewPage && !discovery.listing.entries.has(wantedKey);
      return !signal.aborted && (settling.isLeaving || (mayWait && (settling.isChanging || isMissing)));
    };
    await this.list();
    if (isWaiting()) {
      while (isWaiting()) await sleep(POLL_INTERVAL);
      await this.list();
    }
    const hasFrames = parent !== window || window.length || this.#options.fromOrigins?.()?.length;
    if (hasFrames || !document.modelContext || discovery.failure || discovery.listing.leftOut.length) {
      import('./diagnostics.js').then(({ report }) => report(discovery, this.fromOrigins)).catch(() => {});
    }
    return discovery.tools;
  }

  async whenStaying(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.settling.mayBeLeaving) await sleep(POLL_INTERVAL);
  }

  async execute(tool: Tool, input: JsonObject, signal: AbortSignal): Promise<Execution> {
    this.#oldDialogs = openDialogs();
    this.#isHostAsking = this.#options.watchDialogs?.();
    return (await loadExecution()).execute(this, tool, input, signal);
  }

  waitsForVisitor({ key }: ToolRecord) {
    if (this.unsentForms.has(key)) return 'form';
    const isAsking =
      openDialogs().some((dialog) => !this.#oldDialogs.includes(dialog)) || this.#isHostAsking?.();
    return isAsking ? 'dialog' : undefined;
  }

  async pageResult(): Promise<Execution> {
    return (await import('./page-result.js')).readPageResult(pageDocument());
  }

  homeOrigins(): string[] {
    return [new URL(this.pageUrl).origin, ...this.discovery.listing.homeOrigins];
  }
}
