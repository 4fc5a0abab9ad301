import type { JsonObject, PageLocation, ToolRecord } from '../../agent/conversation.js';
import { lazy } from '../../shared/lazy.js';
import type { Execution, Page, ToolSource } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import { sleep } from '../../shared/values.js';
import { toolKey } from './describe.js';
import { Discovery } from './discovery.js';
import { pageDocument } from './frames.js';
import { isAt, routeOf, watchNavigation } from './navigation.js';
import { parseOrigins, type ParsedOrigins } from './origins.js';
import { watchRegistrations } from './returned-values.js';
import { Settling, type Sign } from './settling.js';

/** The visitor's page, when the chat runs in an iframe that it embeds with `frame-src`. */
export interface HostPage {
  pageUrl: string;
  /** Any text that changes with the page's route. */
  route(): Promise<string>;
  title(): Promise<string>;
  hasTypedInput(): Promise<boolean>;
  /** Gives a function that tells whether the page has opened a dialog since. */
  watchDialogs(): () => boolean;
}

export interface PageToolsOptions {
  /** Origins whose exposed tools are used. Read for each listing. */
  fromOrigins?: () => string | readonly string[] | null | undefined;
  host?: () => HostPage | undefined;
  /** Goes to another page, where the default is a page load. */
  open?: (url: string) => unknown;
  onChange?: () => void;
}

const POLL_INTERVAL = 25;
/** The longest wait for a page whose tools never stop changing. */
const MAX_WAIT = 3000;

const openDialogs = () => [...pageDocument().querySelectorAll('dialog:modal')];

export const loadExecution = lazy(() => import('./execute.js'));

/** The visitor's page, and its `document.modelContext` as a source of tools. */
export class PageTools implements ToolSource, Page {
  readonly settling = new Settling();
  readonly discovery: Discovery;

  readonly #options: PageToolsOptions;
  /** The keys of forms that were filled in and wait for the visitor. */
  readonly #drafts = new Set<string>();
  readonly #life = new AbortController();
  /** Those that were open before the call began, such as one around the chat, do not wait for its sake. */
  #oldDialogs: Element[] = [];
  #isHostAsking?: () => boolean;

  constructor(options: PageToolsOptions = {}) {
    this.#options = options;
    watchRegistrations();
    const { signal } = this.#life;
    const onSign = (sign: Sign) => this.settling.notice(sign);
    const onChange = () => options.onChange?.();
    this.discovery = new Discovery({ fromOrigins: () => this.fromOrigins.origins, onSign, onChange }, signal);
    watchNavigation(pageDocument().defaultView!, onSign, signal);
  }

  get fromOrigins(): ParsedOrigins {
    return parseOrigins(this.#options.fromOrigins?.());
  }

  get host(): HostPage | undefined {
    return this.#options.host?.();
  }

  get pageUrl(): string {
    return this.host?.pageUrl ?? pageDocument().URL;
  }

  async route(): Promise<string> {
    return this.host?.route() ?? routeOf(this.pageUrl);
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
    await settling.afterCall;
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

  async execute(
    tool: Tool,
    input: JsonObject,
    signal: AbortSignal,
    setDraft?: (isDraft: boolean) => void,
  ): Promise<Execution> {
    this.#oldDialogs = openDialogs();
    this.#isHostAsking = this.host?.watchDialogs();
    const [{ execute }, routeBefore] = await Promise.all([loadExecution(), this.route()]);
    const drafts = tool.form === 'manual' ? await import('./replaced-input.js') : undefined;
    const entry = this.discovery.listing.entries.get(tool.key);
    if (entry?.tool.version !== tool.version || signal.aborted) return { type: 'unavailable' };

    if (drafts) {
      drafts.noteFilling(entry.form!, input);
      this.#drafts.add(tool.key);
      setDraft?.(true);
    }
    const onSubmit = () => {
      if (this.#drafts.delete(tool.key)) setDraft?.(false);
    };
    const execution = await execute(this.discovery, { entry, input, signal, onSubmit });
    this.#drafts.delete(tool.key);
    this.settling.notice('call');
    if ((await this.route()) !== routeBefore) this.settling.notice('route');
    return execution;
  }

  async replacesTyping({ key }: Tool, input: JsonObject): Promise<boolean> {
    const form = this.discovery.listing.entries.get(key)?.form;
    return !!form && (await import('./replaced-input.js')).replacesTyping(form, input);
  }

  /** The key of the tool of this name that the visitor's page itself registers, on any page of the site. */
  keyOf(name: string): string {
    const pageOrigin = new URL(this.pageUrl).origin;
    const view = pageDocument().defaultView!;
    return toolKey(pageOrigin, pageOrigin === origin ? view : view.parent, name);
  }

  async locate(): Promise<PageLocation> {
    const title = (await this.host?.title()) ?? pageDocument().title;
    return { title, path: new URL(this.pageUrl).pathname };
  }

  async hasTypedInput(): Promise<boolean> {
    return this.host?.hasTypedInput() ?? (await import('./typed-input.js')).hasTypedInput(pageDocument());
  }

  async open(url: string): Promise<void> {
    // A page load would only start the page that has no such tool over again.
    if (isAt(new URL(this.pageUrl), new URL(url))) return;
    this.settling.notice('new-page');
    if (this.#options.open) await this.#options.open(url);
    else pageDocument().location.assign(url);
  }

  waitsForVisitor({ key }: ToolRecord) {
    if (this.#drafts.has(key)) return 'form';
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
