import { parseJson } from '../../../shared/values.js';
import { jsonLdOf } from '../../page/marks.js';
import { Writer, type Line } from './writer.js';

/** They cost a model tokens and answer no visitor's question. */
const NOISE = /^(?:@context|@id|image|logo|thumbnailUrl|potentialAction)$/;

export function structuredData(page: Document): Line[] {
  const writer = new Writer(page);
  for (const { element, trusted } of jsonLdOf(page)) {
    const data = parseJson(element.textContent);
    if (!data) continue;
    const text = JSON.stringify(data, (key, value: unknown) => (NOISE.test(key) ? undefined : value));
    writer.write(`Data: ${text}`, { element, area: 'around', trusted });
    writer.endLine();
  }
  return writer.lines;
}
