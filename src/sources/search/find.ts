/** Pagefind wants every word of a query to match, so each word is searched alone and a page's scores are added up. */
import { keywordsOf } from './keywords.js';
import type { Match, SiteIndex } from './pagefind.js';
import { bestPassage, type Hit } from './passage.js';

/** Characters of text for each result, best first. A small model reads every one slowly. */
const PASSAGE_SIZES = [800, 600, 400, 250, 250];
/** A page that scores less than this share of the best one's score is left out. */
const MIN_SHARE = 0.3;
const MAX_TITLE = 160;

export interface Section {
  url: string;
  title: string;
  text: string;
}

type PageHit = Hit & Pick<Match, 'data'>;

const totalOf = (hits: Hit[]) => hits.reduce((sum, { score }) => sum + score, 0);

/** For each page, its hit for each keyword that it has. The best page is first. */
async function rankPages(index: SiteIndex, query: string): Promise<PageHit[][]> {
  const searches = keywordsOf(query, index.language).map(async (spellings) => {
    const found = await Promise.all(
      spellings.map(async (keyword) => (await index.search(keyword)).map((match) => ({ ...match, keyword }))),
    );
    // Of several spellings, a page keeps the one that scores best.
    const worstFirst = found.flat().sort((a, b) => a.score - b.score);
    return new Map(worstFirst.map((hit) => [hit.id, hit]));
  });
  const pages = new Map<string, PageHit[]>();
  for (const hits of await Promise.all(searches)) {
    for (const [id, hit] of hits) pages.set(id, [...(pages.get(id) ?? []), hit]);
  }
  return [...pages.values()].sort((a, b) => totalOf(b) - totalOf(a));
}

async function readPage(index: SiteIndex, hits: PageHit[], size: number): Promise<Section[]> {
  const fragment = await hits[0]!.data();
  const url = index.urlOf(fragment);
  const passage = bestPassage(fragment, hits, size);
  if (!url || !passage) return [];
  if (passage.id) url.hash = passage.id;
  const names = new Set([fragment.meta.title, passage.heading].filter(Boolean));
  const title = [...names].join(' › ').slice(0, MAX_TITLE).toWellFormed() || url.pathname;
  return [{ url: url.href, title, text: passage.text }];
}

export async function findSections(index: SiteIndex, query: string): Promise<Section[]> {
  const pages = (await rankPages(index, query))
    .slice(0, PASSAGE_SIZES.length)
    .filter((hits, _, [best]) => totalOf(hits) >= totalOf(best!) * MIN_SHARE);
  return (await Promise.all(pages.map((hits, rank) => readPage(index, hits, PASSAGE_SIZES[rank]!)))).flat();
}
