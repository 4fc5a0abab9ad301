// Scenarios with WebMCP tools, which only our widget runs.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { OURS } from './comparisons.js';
import { END, history, HISTORY_END } from './corpus.js';
import { GRACE_MS, measure, perform, shown, start } from './measure.js';

export const gzipKB = (files) =>
  files.reduce((sum, file) => sum + gzipSync(file, { level: 9 }).length, 0) / 1000;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return Number(((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2).toFixed(2));
}

async function openShop({ page, server }, query = {}) {
  await page.goto(`${server.origin}/shop.html?${new URLSearchParams(query)}`);
  await page.waitForFunction('window.chat');
  await sleep(500);
}

const repeat = (count, code) => `for (let turn = 0; turn < ${count}; turn++) await ${code};`;

/** Figures count only if the calls really ran. */
async function withFaults({ page }, wanted, row) {
  const done = await page.evaluate(
    () =>
      window.chat.messages.flatMap(({ calls = [] }) => calls).filter(({ state }) => state === 'done').length,
  );
  return { ...row, faults: done === wanted ? [] : [`${done} of ${wanted} calls done`] };
}

/** The median milliseconds from the last byte of a call to the next request. */
async function gapOf({ page, server }, code) {
  const gaps = [];
  const note = (gap) => gaps.push(gap);
  server.on('gap', note);
  await perform(page, code);
  server.off('gap', note);
  return median(gaps);
}

const oneTurn = (name, query, tool, count = 1) => ({
  name,
  async run(context) {
    await openShop(context, query);
    const row = await measure(context, () => perform(context.page, `await send('call:${tool}:${count}')`), {
      marker: END,
    });
    context.record(name, await withFaults(context, count, row));
  },
});

const overhead = (name, native) => ({
  name,
  native,
  async run(context) {
    await openShop(context, { tools: 200 });
    const bare = await gapOf(context, repeat(25, 'bareCall()'));
    const gap = await gapOf(context, repeat(25, `send('call:lookup')`));
    context.record(name, await withFaults(context, 25, { gap, bare }));
  },
});

async function bytes(context) {
  const { page, server } = context;
  const loaded = new Map();
  const note = (path, file) => {
    if (path.startsWith('/dist/')) loaded.set(path, file);
  };
  const weigh = async () => {
    await sleep(1000);
    return gzipKB([...loaded.values()]);
  };
  server.on('file', note);
  await openShop(context, { mode: 'floating' });
  const closed = await weigh();

  // Behind this delay, each round trip that the panel waits for takes one second.
  server.latency = 1000;
  const clickedAt = performance.now();
  await page.locator('[part~=launcher]').click();
  await page.locator('[part~=input]').waitFor();
  const trips = Math.floor((performance.now() - clickedAt) / server.latency);
  server.latency = 0;

  await perform(page, `await send('answer:short')`);
  const answer = await weigh();
  await perform(page, `await send('call:lookup')`);
  const call = await weigh();
  server.off('file', note);
  context.record('bytes', await withFaults(context, 1, { closed, answer, call, trips }));
}

/** A tool opens the next page, which restores 1,000 saved messages and finishes the turn. */
async function resume(context) {
  const { page, server } = context;
  await openShop(context);
  await page.evaluate(
    (json) => void (window.chat.messages = JSON.parse(json)),
    JSON.stringify(history(1000)),
  );
  await shown(page, HISTORY_END);
  const signal = AbortSignal.timeout(GRACE_MS);
  const act = () =>
    Promise.all([
      once(server, 'streamed', { signal }),
      page.waitForURL(/next/),
      start(page, `send('call:leave')`),
    ]);
  context.record(
    'resume',
    await withFaults(context, 1, await measure(context, act, { marker: END, navigates: true })),
  );
}

async function frames(context) {
  await openShop(context, { frame: context.server.otherOrigin });
  await context.page.waitForFunction(`chat.tools.some(({ name }) => name === 'framed')`);
  // Another origin's result is untrusted, so a second call in one conversation would wait for approval.
  const calls = repeat(20, `(chat.reset(), send('call:framed'))`);
  let gap;
  const row = await measure(context, async () => (gap = await gapOf(context, calls)));
  context.record('frames', await withFaults(context, 1, { ...row, gap }));
}

/** The same page without and with the polyfill. Its form is a tool, so the polyfill has to watch the document. */
async function churn(context) {
  const { page, server } = context;
  for (const name of ['churnAlone', 'churn']) {
    await page.goto(`${server.origin}/index.html`);
    await page.evaluate(() => {
      const form = '<form toolname="search" tooldescription="Searches the shop"><input name="query"></form>';
      document.body.insertAdjacentHTML('beforeend', form);
    });
    if (name === 'churn') {
      await page.addScriptTag({ url: '/dist/webmcp-chat.js', type: 'module' });
      await page.waitForFunction(() => document.modelContext);
      await page.evaluate(() => document.modelContext.getTools());
    }
    const code = `await (await import('/churn.js')).churn(document.getElementById('host'))`;
    context.record(name, await measure(context, () => perform(page, code)));
  }
}

/** Each turn is a call and an answer. */
async function turns(context) {
  await openShop(context);
  for (const end of [50, 100, 150, 200]) {
    const row = await measure(context, () => perform(context.page, repeat(50, `send('call:lookup')`)));
    context.record(`turnsTo${end}`, await withFaults(context, end, row));
  }
}

export const agentScenarios = [
  { name: 'bytes', run: bytes },
  oneTurn('result1MB', { catalogue: true }, 'catalogue'),
  oneTurn('calls50', {}, 'lookup', 50),
  oneTurn('tools200', { tools: 200 }, 'lookup'),
  oneTurn('tools2000', { tools: 2000 }, 'lookup'),
  overhead('overhead', false),
  overhead('overheadNative', true),
  ...[resume, frames, churn, turns].map((run) => ({ name: run.name, run })),
].map((scenario) => ({ ...scenario, adapters: [OURS] }));
