import MiniSearch from 'minisearch';
import type { Tool } from './tool.js';
import { isObject, sleep } from '../shared/values.js';
import { WORD_MATCHING } from '../shared/words.js';

const MAX_QUERY = 2000;
/** Tools to index before the page gets the thread back. */
const CHUNK = 100;

function extractField(tool: Tool, field: string): string {
  if (field !== 'parameters') return tool[field as 'key' | 'name' | 'title' | 'description'] ?? '';
  const properties = tool.inputSchema?.properties;
  return isObject(properties) ? Object.keys(properties).join(' ') : '';
}

const index = new MiniSearch<Tool>({
  idField: 'key',
  fields: ['name', 'title', 'description', 'parameters'],
  extractField,
  ...WORD_MATCHING,
});
const indexed = new Map<string, Tool>();

/** The index takes in only the tools that are new or changed since the last search. */
export async function search(tools: readonly Tool[], query: string): Promise<Tool[]> {
  let added = 0;
  for (const tool of tools) {
    const known = indexed.get(tool.key);
    if (known === tool) continue;
    if (known) index.remove(known);
    index.add(tool);
    indexed.set(tool.key, tool);
    if (++added % CHUNK === 0) await sleep();
  }
  const wanted = new Map(tools.map((tool) => [tool.key, tool]));
  return index
    .search(query.slice(0, MAX_QUERY), { boost: { name: 3, title: 2 } })
    .flatMap(({ id }) => wanted.get(id as string) ?? []);
}
