import { LIMITS } from '../../agent/limits.js';
import type { Tool } from '../../agent/tool.js';
import { digest, isObject, messageOf, type Json } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import { parseSchema, readAnnotations } from '../page/describe.js';
import { schemaText } from '../page/dialect.js';
import type { PageTools } from '../page/page-tools.js';
import { watchStartup } from './startup.js';

const TIMEOUT = 5000;

export async function fetchList(url: string, page: PageTools): Promise<Tool[]> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT) });
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  const entries = (await response.json()) as Json;
  if (!Array.isArray(entries)) throw new Error('it must be a JSON array of tools.');
  if (entries.length > LIMITS.siteTools) throw new Error(`it has over ${LIMITS.siteTools} tools.`);

  // The list may be served from anywhere, but its pages are this site's.
  const base = new URL(new URL(url, document.baseURI).pathname, page.pageUrl);
  const tools = new Map<string, Tool>();
  for (const [index, entry] of entries.entries()) {
    try {
      const tool = toTool(entry, base, page);
      if (!tools.has(tool.key)) tools.set(tool.key, tool);
    } catch (error) {
      warnOnce(`Entry ${index + 1} of site-tools is left out: ${messageOf(error)}.`);
    }
  }
  void watchStartup(page, tools);
  return [...tools.values()];
}

function toTool(entry: Json, base: URL, page: PageTools): Tool {
  const { name, title, description, inputSchema, annotations, page: path } = isObject(entry) ? entry : {};
  if (typeof name !== 'string' || !/^[\w.-]{1,128}$/.test(name))
    throw new Error('"name" must be a tool\'s name');
  if (typeof description !== 'string') throw new Error(`${name} needs a "description"`);
  const url = typeof path === 'string' && path.trim() && URL.canParse(path, base) && new URL(path, base);
  if (!url || url.origin !== base.origin || url.protocol !== base.protocol)
    throw new Error(`the "page" of ${name} must be a page of ${base.origin}`);
  return {
    key: page.keyOf(name),
    version: digest(JSON.stringify(entry)),
    name,
    title: typeof title === 'string' ? title : undefined,
    description,
    inputSchema: parseSchema(schemaText(inputSchema)),
    ...readAnnotations(isObject(annotations) ? annotations : undefined),
    origin: base.origin,
    page: url.href,
    foreign: false,
    framed: false,
    hintsDropped: false,
  };
}
