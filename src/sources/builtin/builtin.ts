/** What each of the built-in tools is made of. */
import type { ToolSource } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import type { PageTools } from '../page/page-tools.js';

/** The visitor's page, in the script that can touch it. */
export interface VisitorPage {
  document: Document;
  /** Offers an address to the site's router. Returns whether it took it. */
  route(url: string): boolean;
}

/** Functions that run in the visitor's page. Under `frame-src` that is the host, so they take and give plain data. */
export type InPage = Record<string, (page: VisitorPage, ...args: never[]) => unknown>;

export interface BuiltinContext<Methods extends InPage = InPage> {
  page: PageTools;
  inPage<Name extends keyof Methods & string>(
    method: Name,
    ...args: Methods[Name] extends (page: VisitorPage, ...args: infer Args) => unknown ? Args : never
  ): Promise<Awaited<ReturnType<Methods[Name]>>>;
}

/** The module of one value of `builtin-tools`. */
export interface Builtin {
  createSource(context: BuiltinContext): ToolSource;
  inPage?: InPage;
}

/** A read-only tool of ours. It has the key that the site's own tool of this name would have, and gives way to that. */
export const builtinTool = (
  page: PageTools,
  definition: Pick<Tool, 'name' | 'title' | 'description' | 'inputSchema'> & Partial<Tool>,
): Tool => ({
  key: page.keyOf(definition.name),
  version: 'builtin',
  origin: new URL(page.pageUrl).origin,
  builtin: true,
  readOnly: true,
  consequential: false,
  untrusted: false,
  foreign: false,
  framed: false,
  debugging: false,
  hintsDropped: false,
  ...definition,
});
