import type { Tool } from '../agent/tool.js';
import { parseJson } from '../shared/values.js';

const KEY = 'webmcp-chat.seen-tools';

const entryOf = (tool: Tool, page: string) => ({
  name: tool.name,
  title: tool.title,
  description: tool.description,
  inputSchema: tool.inputSchema,
  annotations: {
    readOnlyHint: tool.readOnly || undefined,
    consequentialHint: tool.consequential || undefined,
    untrustedContentHint: tool.untrusted || undefined,
  },
  page,
});
export type SiteToolEntry = ReturnType<typeof entryOf>;

/** The tools that this tab has seen on the site's pages, in the format of `site-tools`. */
export class SeenTools {
  readonly #byName = new Map<string, SiteToolEntry>();

  constructor() {
    try {
      const saved = parseJson(sessionStorage.getItem(KEY) ?? '[]') as SiteToolEntry[];
      for (const entry of saved) this.#byName.set(entry.name, entry);
    } catch {
      // Without storage, the list holds only this page's tools.
    }
  }

  get entries(): SiteToolEntry[] {
    return [...this.#byName.values()];
  }

  /** A tool keeps the first page that it was seen on. Query strings can hold secrets, and stay out. */
  record(tools: readonly Tool[], pageUrl: string): void {
    for (const tool of tools) {
      if (tool.foreign || tool.framed || tool.debugging) continue;
      const page = this.#byName.get(tool.name)?.page ?? new URL(pageUrl).pathname;
      this.#byName.set(tool.name, entryOf(tool, page));
    }
    try {
      sessionStorage.setItem(KEY, JSON.stringify(this.entries));
    } catch {
      // As above.
    }
  }
}
