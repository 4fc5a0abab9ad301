// The most CPU that a new relay process with a small heap spends on one of many costly bodies.
import { bodyOf, MANY_DETAILS, MANY_FAULTS, recipes } from '../../test/relay/costly-bodies.js';
import { cpuOf } from './cpu.js';
import { nextVisitor, openStream, startRoute } from './stream.js';
import { SUBJECTS } from './subjects.js';

export const BODIES = 100;

export async function costliestBody(api, seed) {
  const route = await startRoute(SUBJECTS.serve.start, { api, heapMegabytes: 512 });
  // The first request loads code.
  await (await openStream(route)).end();
  let worst = { ms: 0 };
  for (const recipe of [MANY_FAULTS, MANY_DETAILS, ...recipes(seed, BODIES)]) {
    const init = { method: 'POST', headers: nextVisitor(route), body: bodyOf(recipe) };
    const microseconds = await cpuOf(route, async () => {
      const response = await fetch(`${route.url}/chat/completions`, init);
      await response.text();
      if (![200, 400, 413].includes(response.status))
        throw new Error(`${JSON.stringify(recipe)} got ${response.status}.`);
    });
    if (microseconds / 1000 > worst.ms) worst = { ms: microseconds / 1000, recipe: { api, ...recipe } };
  }
  await route.close();
  return worst;
}
