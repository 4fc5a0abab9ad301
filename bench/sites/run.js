// `npm run bench:sites [id…]`: tasks on the Python docs and on WordPress, with a real model. See docs/models.md.
import { chromium } from 'playwright';
import { chromiumOptions } from '../../scripts/chromium.js';
import { startModel } from '../tasks/model.js';
import { describeResult } from '../tasks/report.js';
import { runSiteTask } from './run-task.js';
import { SITES } from './tasks.js';

const ids = process.argv.slice(2);
const known = Object.values(SITES).flatMap(({ tasks }) => tasks.map(({ id }) => id));
const unknown = ids.find((id) => !known.includes(id));
if (unknown) throw new Error(`There is no task "${unknown}". Choose from: ${known.join(', ')}`);

const model = await startModel();
const browser = await chromium.launch(chromiumOptions());
try {
  for (const [name, { start, tasks }] of Object.entries(SITES)) {
    const chosen = tasks.filter(({ id }) => ids.length === 0 || ids.includes(id));
    if (chosen.length === 0) continue;
    const site = await start();
    try {
      for (const task of chosen) {
        const page = await browser.newPage();
        const result = await runSiteTask(page, site, task, model.relayOptions);
        console.log(describeResult({ ...result, build: name }, true));
        if (result.sources.length > 0) console.log(`    sources: ${result.sources.join(' ')}`);
        await page.close();
      }
    } finally {
      await site.close();
    }
  }
} finally {
  await browser.close();
  await model.close();
}
