// From a page load in the middle of a turn to the next request.
import { chromium } from 'playwright';
import { scriptedModel } from '../../dist/lib/testing/index.js';
import { chromiumOptions } from '../../scripts/chromium.js';
import { printTable, serveSite } from '../scripted-site.js';
import { median } from '../widget/agent-scenarios.js';
import { OWN_TOOLS, PATHS, runTurn, travelSite } from './travel-site.js';

const RUNS = 3;
const DELAYS = { 'at once': 0, '250 ms after load': 250, never: null };

/** Milliseconds from `load` or the page's last tool, whichever is later. An early request lacks a tool. */
async function timeOnce(browser, { dist, hasList }, delay) {
  const next = PATHS[1];
  const model = scriptedModel(({ messages }) =>
    messages.at(-1).role === 'user' ? { calls: [{ name: 'open_page', arguments: { page: next } }] } : 'Done.',
  );
  const site = await serveSite({ pages: travelSite({ hasList, delay }), answer: model.fetch, dist });
  try {
    const { loadedAt, registeredAt = 0, requestedAt } = await runTurn(browser, site.origin, next);
    const offered = model.requests.at(-1).tools.map((tool) => tool.function.name);
    const isWhole = registeredAt < requestedAt && OWN_TOOLS[next].every(({ name }) => offered.includes(name));
    return { time: requestedAt - Math.max(loadedAt, registeredAt), isEarly: delay !== null && !isWhole };
  } finally {
    site.close();
  }
}

function summarise(runs) {
  const early = runs.filter(({ isEarly }) => isEarly).length;
  return `${Math.round(median(runs.map(({ time }) => time)))}${early ? ` (${early} of ${RUNS} lacked a tool)` : ''}`;
}

export async function measureWaits(setups) {
  const rows = [['Runtime', "The page's tools come", ...setups.map(({ name }) => `${name}, ms`)]];
  for (const runtime of ['polyfill', 'native']) {
    const browser = await chromium.launch(chromiumOptions({ native: runtime === 'native' }));
    try {
      for (const [when, delay] of Object.entries(DELAYS)) {
        const times = setups.map(() => []);
        // The setups take turns, so that a change in the machine's load falls on all of them.
        for (let run = 0; run < RUNS; run++)
          for (const [index, setup] of setups.entries())
            times[index].push(await timeOnce(browser, setup, delay));
        rows.push([runtime, when, ...times.map(summarise)]);
      }
    } finally {
      await browser.close();
    }
  }
  printTable(rows);
}
