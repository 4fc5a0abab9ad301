import { isSource, type SourcePart } from '../../shared/sources.js';
import { isObject, type Json } from '../../shared/values.js';
import type { Chunk } from './chunk.js';

const MAX_CITATIONS = 100;

const listOf = (value: Json | undefined) => (Array.isArray(value) ? value.slice(0, MAX_CITATIONS) : []);

/** Gathers the pages that a provider cites over a reply's chunks, each once. */
export function citationReader() {
  const cited = new Map<string, SourcePart>();

  function add(entry: Json | undefined, number?: number) {
    const { url, title } = isObject(entry) ? entry : { url: entry, title: null };
    const part = { type: 'source', url };
    if (!isSource(part) || (cited.size >= MAX_CITATIONS && !cited.has(part.url))) return;
    cited.set(part.url, {
      ...part,
      ...(number && { number }),
      ...(typeof title === 'string' && { title }),
      ...cited.get(part.url),
      untrusted: true,
    });
  }

  return {
    read({ citations, search_results, choices }: Chunk) {
      // Perplexity's text refers to these by their place in the list.
      for (const list of [citations, search_results])
        listOf(list).forEach((entry, index) => add(entry, index + 1));
      const { delta, message } = choices?.[0] ?? {};
      for (const note of listOf((delta ?? message)?.annotations)) {
        if (isObject(note) && note.type === 'url_citation') add(note.url_citation ?? note);
      }
    },
    parts: () => [...cited.values()],
  };
}
