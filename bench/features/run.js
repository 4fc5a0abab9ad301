// npm run bench:features -- [NAME ...] [--repeats 3] [--profile]
import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { chromiumOptions } from '../../scripts/chromium.js';
import { printTable } from '../scripted-site.js';
import { median } from '../widget/agent-scenarios.js';
import { times } from '../widget/corpus.js';
import { FEATURES } from './features.js';
import { timeTurns } from './turn.js';

/** For ten times the input. */
const MAX_GROWTH = 11;

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { repeats: { type: 'string', default: '3' }, profile: { type: 'boolean' } },
});
const known = FEATURES.map(({ name }) => name);
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`No feature is called "${unknown}". There are: ${known.join(', ')}.`);
const repeats = Number(options.repeats);
if (!Number.isInteger(repeats) || repeats < 1) throw new Error('--repeats takes a whole number above 0.');

/** The first use, which loads the feature's code, and the median of the later ones. */
async function timeFeature(feature, size, context) {
  const [first, ...later] = feature.time
    ? times(1 + repeats, () => feature.time(size, context))
    : await timeTurns(context, await feature.setUp(size, context), 1 + repeats);
  return [first, median(later)];
}

const scratch = mkdtempSync(join(tmpdir(), 'bench-features-'));
const browser = await chromium.launch(chromiumOptions());
const rows = [['Feature', 'Input', 'First use, ms', 'Growth', 'Later uses, ms', 'Growth']];
try {
  for (const feature of FEATURES.filter(({ name }) => !names.length || names.includes(name))) {
    console.error(feature.name);
    const small = await timeFeature(feature, feature.size, { browser, scratch });
    const large = await timeFeature(feature, feature.size * 10, {
      browser,
      scratch,
      profile: options.profile,
    });
    const cells = small.flatMap((time, index) => {
      if (large[index] > time * MAX_GROWTH) process.exitCode = 1;
      return [`${Math.round(time)} / ${Math.round(large[index])}`, `${(large[index] / time).toFixed(1)}×`];
    });
    rows.push([feature.name, `${feature.size} / ${feature.size * 10} ${feature.unit}`, ...cells]);
  }
} finally {
  printTable(rows);
  console.log(`Chromium ${browser.version()}, load ${loadavg()[0].toFixed(1)}`);
  await browser.close();
  rmSync(scratch, { recursive: true });
}
