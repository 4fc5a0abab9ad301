// Reads the same pages with our reader and with page-agent's. Usage: npm run bench:read -- [--runs 3] [--slow] [part of a path]
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { build } from 'vite';
import { chromiumOptions } from '../../scripts/chromium.js';
import { LARGE_PAGES, PAGES, servePages } from './pages.js';

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '3' }, slow: { type: 'boolean' } },
  allowPositionals: true,
});

async function bundleReaders() {
  if (!existsSync('bench/read/node_modules'))
    execSync('npm ci --include=dev', { cwd: 'bench/read', stdio: 'inherit' });
  const lib = { entry: 'bench/read/readers.js', formats: ['iife'], name: 'bench' };
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    build: { lib, write: false },
  });
  return output[0].code;
}

/** The CPU time of each task of the page's main thread, in milliseconds. Waiting for a core does not count. */
function taskTimes({ traceEvents }) {
  const { pid, tid } = traceEvents.find(
    ({ name, args }) => name === 'TimeStamp' && args.data.message === 'read',
  );
  return traceEvents
    .filter((event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid)
    .map(({ tdur = 0 }) => tdur / 1000);
}

const wordsOf = (text) => new Set(text.match(/[\p{L}\p{N}]+/gu));

/** One read of a page that has just loaded, so neither reader's code is warm. */
async function measure(browser, url, script, reader) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(url);
  await page.addScriptTag({ content: script });
  const visible = await page.evaluate('document.body.innerText');
  await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100)))');
  await browser.startTracing(page, {
    categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'],
  });
  await page.evaluate(`new Promise((resolve) => setTimeout(async () => {
    console.timeStamp('read');
    window.text = await readers.${reader}();
    setTimeout(resolve);
  }))`);
  const tasks = taskTimes(JSON.parse(await browser.stopTracing()));
  const text = await page.evaluate('text');
  await page.close();
  const [wanted, found] = [wordsOf(visible), wordsOf(text)];
  return {
    plain: visible.length,
    characters: text.length,
    words: (100 * [...wanted].filter((word) => found.has(word)).length) / wanted.size,
    cpu: tasks.reduce((sum, time) => sum + time, 0),
    longest: Math.max(...tasks),
  };
}

/** A run that takes seconds is not repeated. */
async function medians(url, reader) {
  const runs = [];
  do runs.push(await measure(browser, url, script, reader));
  while (runs.length < +values.runs && runs[0].cpu < 2000);
  const median = (field) => runs.map((run) => run[field]).sort((a, b) => a - b)[runs.length >> 1];
  return Object.fromEntries(Object.keys(runs[0]).map((field) => [field, median(field)]));
}

const [script, site, browser] = await Promise.all([
  bundleReaders(),
  servePages(),
  chromium.launch(chromiumOptions()),
]);
try {
  console.log(
    `Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}.`,
  );
  console.log(
    `Each pair is ours / page-agent's, as the median of ${values.runs}. Words are the distinct words of innerText.\n`,
  );
  console.log(
    '| Page | innerText | Characters | Words found, % | CPU, ms | Longest task, ms | Our screen and search: CPU, longest |\n|---|---|---|---|---|---|---|',
  );
  for (const path of PAGES.filter((each) => each.includes(positionals[0] ?? ''))) {
    const url = site.origin + path;
    const ours = await medians(url, 'ours');
    const search = await medians(url, 'search');
    const peer = values.slow || !LARGE_PAGES.includes(path) ? await medians(url, 'peer') : undefined;
    const pair = (field, digits = 0) =>
      [ours, peer].map((each) => each?.[field].toFixed(digits) ?? '–').join(' / ');
    const share = (field) => pair(field) + (peer ? ` (${(ours[field] / peer[field]).toFixed(2)})` : '');
    const cells = [path, ours.plain, share('characters'), pair('words', 1), share('cpu'), pair('longest')];
    console.log(`| ${cells.join(' | ')} | ${search.cpu.toFixed()}, ${search.longest.toFixed()} |`);
  }
} finally {
  await browser.close();
  site.close();
}
