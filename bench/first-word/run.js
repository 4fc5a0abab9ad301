// npm run bench:first-word -- [--runs 5] [--waterfall]
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';
import { bundleAsASite } from '../../scripts/bundle-as-a-site.js';
import { chromiumOptions } from '../../scripts/chromium.js';
import { bundlePeers } from '../peers/bundle.js';
import { PEERS } from '../widget/comparisons.js';
import { filesIn } from '../widget/server.js';
import { adapterPage, ourPage } from './pages.js';
import { ROUND_TRIP_MS, serve, THINKING_MS } from './server.js';

/** Lighthouse's slow 4G, in bytes a second. */
const SLOW_4G = {
  offline: false,
  latency: ROUND_TRIP_MS,
  downloadThroughput: 200_000,
  uploadThroughput: 93_750,
};
const CPU_SLOWDOWN = 4;

const { values: options } = parseArgs({
  options: { runs: { type: 'string', default: '5' }, waterfall: { type: 'boolean' } },
});

const peers = await bundlePeers();
const vite = await bundleAsASite();
const pages = {
  'webmcp-chat': ourPage('<script src="/dist/embed.js"></script>'),
  'webmcp-chat-through-vite': ourPage(vite.tags),
  ...Object.fromEntries(PEERS.map((name) => [name, adapterPage(name, peers.has(`/${name}.css`))])),
};
const server = await serve([
  ...peers,
  ...Object.entries(vite.files),
  ...filesIn('dist', '/dist/').filter(([path]) => !path.startsWith('/dist/lib/')),
  ...Object.entries(pages).map(([name, page]) => [`/${name}.html`, page]),
]);
const settings = chromiumOptions();
// No widget reaches anything but our server.
settings.args.push('--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1');
const browser = await chromium.launch(settings);

/** Milliseconds from the start of the navigation, in a new profile. NaN if no word came. */
async function timeFirstWord(name) {
  const page = await browser.newPage();
  const cdp = await page.context().newCDPSession(page);
  await cdp.send('Network.enable');
  await cdp.send('Network.emulateNetworkConditions', SLOW_4G);
  await cdp.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });
  await page.goto(`${server.origin}/${name}.html`, { waitUntil: 'commit' });
  const at = await page.waitForFunction('window.firstWordAt', null, { polling: 500, timeout: 12_000 }).then(
    (found) => found.jsonValue(),
    () => NaN,
  );
  if (options.waterfall) {
    const entries = await page.evaluate(
      `performance.getEntriesByType('resource').map((entry) => entry.toJSON())`,
    );
    for (const { name, startTime, responseEnd } of entries)
      console.log(`${Math.round(startTime)} to ${Math.round(responseEnd)}: ${name}`);
    console.log(`${Math.round(at)}: the first word of ${name}\n`);
  }
  await page.close();
  return at;
}

const times = Object.fromEntries(Object.keys(pages).map((name) => [name, []]));
for (let run = 0; run < Number(options.runs); run++)
  for (const name in times) times[name].push((await timeFirstWord(name)) - THINKING_MS);
await browser.close();
server.closeAllConnections();
server.close();

console.log(`Milliseconds to the first word, less the model's ${THINKING_MS}:`);
function summarise(all) {
  const sorted = all
    .filter(Number.isFinite)
    .map(Math.round)
    .sort((a, b) => a - b);
  const unanswered = all.length - sorted.length;
  return { median: sorted[sorted.length >> 1], least: sorted[0], most: sorted.at(-1), unanswered };
}
console.table(Object.fromEntries(Object.entries(times).map(([name, all]) => [name, summarise(all)])));
