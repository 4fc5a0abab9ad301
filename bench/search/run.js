// `npm run bench:search`: search_site in Chromium, called by a scripted model with each question as it is written.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright';
import { scriptedModel } from '../../dist/lib/testing/index.js';
import { chromiumOptions } from '../../scripts/chromium.js';
import { startPythonDocs, startStaticSite } from '../../test/live/sites/python-docs.js';
import { writeLargeSite } from './large-site.js';
import { heldOut, tuning } from './questions.js';

const LARGE_SITE = 10_000;
const BUDGET = 300_000;
const TAG = 'site-index="/site-index/"';

const { values: flags } = parseArgs({
  options: { tuning: { type: 'boolean' }, only: { type: 'string' }, verbose: { type: 'boolean' } },
});
const questions = flags.tuning ? tuning : heldOut;

/** Pagefind compresses its data itself. Scripts are counted as a server would gzip them. */
function sizeOf(site, path) {
  const bytes = readFileSync(join(site.index, path));
  return (/\.js(on)?$/.test(path) ? gzipSync(bytes) : bytes).length;
}

/** Asks each question as a visitor's first, on a page of its own. */
async function askAll(browser, site) {
  const results = [];
  for (const question of questions) {
    const model = scriptedModel([
      { calls: [{ name: 'search_site', arguments: { query: question.text } }] },
      'Done.',
    ]);
    site.relay = (request) => model.fetch(request);
    const page = await browser.newPage();
    await page.goto(site.origin);
    site.indexRequests = [];
    const call = await page.locator('webmcp-chat').evaluate(async (chat, text) => {
      await chat.send(text);
      return chat.messages[1].calls[0];
    }, question.text);
    await page.close();
    if (call.state !== 'done') throw new Error(`${question.text} ${call.result}`);
    const rank = call.parts.findIndex(({ url }) => question.paths.includes(new URL(url).pathname)) + 1;
    const bytes = site.indexRequests.reduce((sum, path) => sum + sizeOf(site, path), 0);
    results.push({ ...question, rank, bytes, result: call.result });
  }
  return results;
}

async function measure(browser, start) {
  const site = await start();
  try {
    return await askAll(browser, site);
  } finally {
    await site.close();
  }
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const kB = (bytes) => `${Math.round(bytes / 1000)} kB`;

function reportBytes(results) {
  const sizes = results.map(({ bytes }) => bytes);
  const under = sizes.filter((size) => size < BUDGET).length;
  console.log(
    `  First query: median ${kB(median(sizes))}, most ${kB(Math.max(...sizes))}; ${under} of ${sizes.length} under ${kB(BUDGET)}`,
  );
}

async function pythonDocs(browser) {
  const results = await measure(browser, () => startPythonDocs(TAG));
  for (const { text, rank, result } of results) {
    if (flags.verbose) console.log(`\n## ${text} (${rank || 'missed'})\n${result}`);
    else if (!rank) console.log(`Missed: ${text}`);
  }
  const within = (places) => results.filter(({ rank }) => rank && rank <= places).length;
  console.log(`The Python docs, ${results.length} ${flags.tuning ? 'tuning' : 'held-out'} questions`);
  console.log(`  The right page: first for ${within(1)}, among the first five for ${within(5)}`);
  console.log(`  A result's median length: ${median(results.map(({ result }) => result.length))} characters`);
  reportBytes(results);
}

async function largeSite(browser) {
  const folder = mkdtempSync(join(tmpdir(), 'large-site-'));
  try {
    writeLargeSite(folder, LARGE_SITE);
    const results = await measure(browser, () => startStaticSite(folder, TAG));
    console.log(`${LARGE_SITE} pages, the same questions`);
    reportBytes(results);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const SITES = { python: pythonDocs, large: largeSite };
if (flags.only && !SITES[flags.only]) throw new Error(`--only takes python or large, not "${flags.only}".`);
const browser = await chromium.launch(chromiumOptions());
try {
  for (const run of flags.only ? [SITES[flags.only]] : Object.values(SITES)) await run(browser);
} finally {
  await browser.close();
}
