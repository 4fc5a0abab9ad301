import MiniSearch from 'minisearch';
import type { Tool } from './tool.js';
import { isObject, sleep } from '../shared/values.js';

const MAX_QUERY = 2000;
/** Tools to index before the page gets the thread back. */
const CHUNK = 100;
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Korean joins particles and endings to a stem that is mostly two syllables long. */
const HANGUL = /^\p{sc=Hangul}{3}/u;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Splits names such as `cart.addItem`, and scripts that are written without spaces. */
const tokenize = (text: string) =>
  (
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).flatMap((run) =>
    HANGUL.test(run)
      ? [run.slice(0, 2), run]
      : UNSPACED.test(run)
        ? Array.from(segmenter.segment(run), ({ segment }) => segment)
        : run,
  );

/** Each gives another form of a word, if it fits: the English singular, and Arabic without its article. */
const AFFIXES: [RegExp, string][] = [
  [/(?<=..[^s])s$/, ''],
  [/(?<=.(?:s|x|ch|sh))es$/, ''],
  [/(?<=..)ies$/, 'y'],
  [/^ال(?=...)/, ''],
];

/** People leave out Latin accents and Arabic vowel marks when they type. */
function processTerm(term: string) {
  const plain = term
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u064b-\u0652]/g, '')
    .toLowerCase();
  return [...new Set([plain, ...AFFIXES.map(([affix, rest]) => plain.replace(affix, rest))])];
}

function extractField(tool: Tool, field: string): string {
  if (field !== 'parameters') return tool[field as 'key' | 'name' | 'title' | 'description'] ?? '';
  const properties = tool.inputSchema?.properties;
  return isObject(properties) ? Object.keys(properties).join(' ') : '';
}

const index = new MiniSearch<Tool>({
  idField: 'key',
  fields: ['name', 'title', 'description', 'parameters'],
  extractField,
  tokenize,
  processTerm,
  searchOptions: {
    boost: { name: 3, title: 2 },
    prefix: (term) => term.length > 3,
    fuzzy: (term) => term.length > 4 && 0.2,
  },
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
  return index.search(query.slice(0, MAX_QUERY)).flatMap(({ id }) => wanted.get(id as string) ?? []);
}
