// Runs in the page. Each reader gives all that it would show a model of the whole page.
import { PageController } from '@page-agent/page-controller';
import { readMatches, readScreen } from '../../src/sources/builtin/read/reading.ts';
import { readOutline } from '../../src/sources/builtin/read/walk.ts';

window.readers = {
  ours: async () => (await readOutline(document)).lines.map(({ text }) => text).join('\n'),
  // What a visit adds to the walk: the view that goes with a message, and a search.
  search: async () => (await readScreen(document)).text + (await readMatches(document, 'sort a list')).text,
  // -1 is the whole page, and not only the viewport.
  peer: async () => (await new PageController({ viewportExpansion: -1 }).getBrowserState()).content,
};
