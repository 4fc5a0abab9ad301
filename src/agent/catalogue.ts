/** Chooses what to offer when a page has too many tools to list. The offer only grows, until it is full. */
import type { JsonObject } from './conversation.js';
import { LIMITS } from './limits.js';
import { FINDER } from './offer.js';
import type { Run } from './run.js';
import { search } from './search.js';
import type { Execution, Toolbox } from './source.js';
import type { Tool } from './tool.js';

/** A message's matches are added until the offer has this many. */
const USUAL_OFFER = 20;
const PAGE_SIZE = 8;
/** After that, the offer stands while it holds this many of the best matches for a new message. */
const BEST_MATCHES = 3;

const siteTools = (tools: Map<string, Tool>) =>
  [...tools.values()].filter((tool) => !tool.internal && !tool.builtin);

/** A source with a search of its own ranks its own tools. */
async function searchTools(toolbox: Toolbox, query: string) {
  const all = siteTools(toolbox.tools);
  const own = toolbox.sources.map(
    async (source) =>
      source.search?.(
        all.filter((tool) => toolbox.sourceOf(tool) === source),
        query,
      ) ?? [],
  );
  const rest = search(
    all.filter((tool) => !toolbox.sourceOf(tool).search),
    query,
  );
  return (await Promise.all([...own, rest])).flat();
}

function addToOffer(run: Run, tools: Tool[]) {
  const keys = tools.map((tool) => tool.key);
  const { offered } = run.conversation();
  const grown = [...new Set([...offered, ...keys])];
  if (grown.length === offered.length) return;
  const isFull = grown.length > LIMITS.offeredTools;
  const next = isFull ? [...new Set([...offered.slice(-LIMITS.offeredTools / 2), ...keys])] : grown;
  run.update((conversation) => ({ ...conversation, offered: next }));
}

export async function selectOffer(run: Run, toolbox: Toolbox): Promise<[string, Tool][]> {
  const { tools } = toolbox;
  const byKey = new Map([...tools].map((entry) => [entry[1].key, entry]));
  const { messages, offered } = run.conversation();
  const current = offered.filter((key) => byKey.has(key));
  if (!current.length || messages.at(-1)?.role === 'user') {
    const asked = messages.findLast((message) => message.role === 'user')?.content ?? '';
    const matches = await searchTools(toolbox, asked);
    addToOffer(run, matches.slice(0, Math.max(USUAL_OFFER - current.length, BEST_MATCHES)));
    // Without a match, a sample still shows the model what kind of tools there are.
    if (!current.length && !matches.length) addToOffer(run, siteTools(tools).slice(0, PAGE_SIZE));
  }
  const builtins = [...tools.values()].filter((tool) => tool.builtin).map((tool) => tool.key);
  return [...new Set([FINDER.key, ...builtins, ...run.conversation().offered])]
    .map((key) => byKey.get(key))
    .filter((entry) => !!entry);
}

export async function findTools(run: Run, toolbox: Toolbox, input: JsonObject): Promise<Execution> {
  const { tools } = toolbox;
  const { query, page } = input as { query: string; page: number };
  const all = siteTools(tools);
  const named = all.filter((tool) => tool.name === query.trim() || tool === tools.get(query.trim()));
  const matches = query.trim() ? [...new Set([...named, ...(await searchTools(toolbox, query))])] : all;
  const found = matches.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  addToOffer(run, found);
  const names = new Map([...tools].map(([name, tool]) => [tool, name]));
  const text = JSON.stringify({
    tools: found.map((tool) => ({ name: names.get(tool), description: tool.description.slice(0, 200) })),
    pages: Math.ceil(matches.length / PAGE_SIZE),
  });
  return { type: 'result', text, failed: false };
}
