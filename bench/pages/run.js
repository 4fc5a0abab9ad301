// npm run bench:pages -- [waits] [cache]
import { join } from 'node:path';
import { releasedFolder } from '../tasks/builds.js';
import { measureCache } from './cache.js';
import { measureWaits } from './waits.js';

const MEASURES = {
  waits: measureWaits,
  cache: (all) =>
    measureCache([...all, { ...all.at(-1), name: 'With site-tools and forms', hasForms: true }]),
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
const unknown = chosen.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) throw new Error(`bench:pages takes waits or cache, not "${unknown}".`);

const setups = [
  { name: 'Released', dist: join(releasedFolder(), 'dist') },
  { name: 'Default', dist: 'dist' },
  { name: 'With site-tools', dist: 'dist', hasList: true },
];
for (const name of chosen) await MEASURES[name](setups);
