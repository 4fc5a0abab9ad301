import { parseJson } from '../../../shared/values.js';
import { markAround } from './marks.js';
import { Writer, type Line } from './writer.js';

/** They cost a model tokens and answer no visitor's question. */
const NOISE = /^(?:@context|@id|image|logo|thumbnailUrl|potentialAction)$/;

/** The page's JSON-LD. A block in the head is as private or as trusted as the body. */
export function structuredData(page: Document): Line[] {
  const writer = new Writer(page);
  for (const element of page.querySelectorAll('script[type="application/ld+json"]')) {
    const marks = [element, page.body].map((at) => at && markAround(at));
    const data = marks.includes('private') ? undefined : parseJson(element.textContent);
    if (!data) continue;
    const text = JSON.stringify(data, (key, value: unknown) => (NOISE.test(key) ? undefined : value));
    writer.write(`Data: ${text}`, { element, area: 'around', trusted: marks.includes('trusted') });
    writer.endLine();
  }
  return writer.lines;
}
