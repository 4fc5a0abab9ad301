/** Chooses what to offer when a page has too many tools to list. The offer only grows, until it is full. */
import type { JsonObject } from './conversation.js';
import { LIMITS } from './limits.js';
import { FINDER_KEY } from './offer.js';
import type { Run } from './run.js';
import { search } from './search.js';
import type { Execution, Tool } from './tool.js';

const FIRST_OFFER = 20;
const PAGE_SIZE = 8;
/** The offer stands while it holds this many of the best matches for a new message. */
const BEST_MATCHES = 3;

const pageTools = (tools: Map<string, Tool>) => [...tools.values()].filter((tool) => tool.key !== FINDER_KEY);

const searchTools = ({ source }: Run, tools: Tool[], query: string) =>
  source.search?.(tools, query) ?? search(tools, query);

function addToOffer(run: Run, tools: Tool[]) {
  const keys = tools.map((tool) => tool.key);
  const { offered } = run.conversation();
  const grown = [...new Set([...offered, ...keys])];
  if (grown.length === offered.length) return;
  const isFull = grown.length > LIMITS.offeredTools;
  const next = isFull ? [...new Set([...offered.slice(-LIMITS.offeredTools / 2), ...keys])] : grown;
  run.update((conversation) => ({ ...conversation, offered: next }));
}

export async function selectOffer(run: Run, tools: Map<string, Tool>): Promise<[string, Tool][]> {
  const byKey = new Map([...tools].map((entry) => [entry[1].key, entry]));
  const { messages, offered } = run.conversation();
  const isFirst = !offered.some((key) => byKey.has(key));
  if (isFirst || messages.at(-1)?.role === 'user') {
    const all = pageTools(tools);
    const asked = messages.findLast((message) => message.role === 'user')?.content ?? '';
    const matches = await searchTools(run, all, asked);
    // Without a match, a sample still shows the model what kind of tools there are.
    if (isFirst && !matches.length) addToOffer(run, all.slice(0, PAGE_SIZE));
    else
      addToOffer(run, matches.slice(0, isFirst || offered.length <= PAGE_SIZE ? FIRST_OFFER : BEST_MATCHES));
  }
  return [FINDER_KEY, ...run.conversation().offered].map((key) => byKey.get(key)).filter((entry) => !!entry);
}

export async function findTools(run: Run, tools: Map<string, Tool>, input: JsonObject): Promise<Execution> {
  const { query, page } = input as { query: string; page: number };
  const all = pageTools(tools);
  const named = all.filter((tool) => tool.name === query.trim() || tool === tools.get(query.trim()));
  const matches = query.trim() ? [...new Set([...named, ...(await searchTools(run, all, query))])] : all;
  const found = matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  addToOffer(run, found);
  const names = new Map([...tools].map(([name, tool]) => [tool, name]));
  const text = JSON.stringify({
    tools: found.map((tool) => ({ name: names.get(tool), description: tool.description.slice(0, 200) })),
    pages: Math.ceil(matches.length / PAGE_SIZE),
  });
  return { type: 'result', text, failed: false };
}
