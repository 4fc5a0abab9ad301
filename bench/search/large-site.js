import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PYTHON_DOCS } from '../../test/live/sites/python-docs.js';

const WORDS_PER_PAGE = 400;
const MARKUP = /:\w+:|[<>`*=&~]|--+|\.\. /g;

/** Writes a site of real prose: evenly spaced, overlapping stretches of the Python docs' sources. */
export function writeLargeSite(folder, pages) {
  const sources = join(PYTHON_DOCS, '_sources');
  const words = readdirSync(sources, { recursive: true })
    .filter((name) => name.endsWith('.txt'))
    .map(String)
    .sort()
    .flatMap((name) => readFileSync(join(sources, name), 'utf8').replace(MARKUP, ' ').split(/\s+/));
  for (let page = 0; page < pages; page++) {
    const start = Math.floor((page * (words.length - WORDS_PER_PAGE)) / pages);
    const title = words.slice(start, start + 4).join(' ');
    const text = words.slice(start + 4, start + WORDS_PER_PAGE).join(' ');
    const name = page ? `${page}.html` : 'index.html';
    writeFileSync(join(folder, name), `<html lang="en"><body><h1>${title}</h1><p>${text}</p></body></html>`);
  }
}
