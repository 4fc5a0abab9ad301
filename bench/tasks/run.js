// `npm run bench:tasks`: shoppers' tasks, through Chromium and a real model. See docs/models.md.
import { chromium } from 'playwright';
import { chromiumOptions } from '../../scripts/chromium.js';
import { BUILDS } from './builds.js';
import { startModel } from './model.js';
import { readOptions } from './options.js';
import { describeResult, table } from './report.js';
import { appendResult, keyOf, readResults } from './results.js';
import { runTask } from './run-task.js';

/** Without this check, a browser that lacks WebMCP would run the polyfill under the name of native. */
async function requireNative(browser, build) {
  const demo = await build.startDemo({ handler: async () => new Response(null, { status: 404 }) });
  try {
    const page = await browser.newPage();
    await page.goto(`${demo.origins.shop}/logo.svg`);
    const isNative = await page.evaluate(() => 'modelContext' in document);
    await page.close();
    if (!isNative) throw new Error('This browser has no native WebMCP. Add --runtime polyfill.');
  } finally {
    await demo.close();
  }
}

/** A task that breaks in the browser gets no result, and does not end the run. `--resume` tries it again. */
async function runAndSave(task, label, setup) {
  try {
    const result = { ...label, time: new Date(), ...(await runTask(task, setup)) };
    appendResult(setup.file, result);
    return result;
  } catch (error) {
    console.error(`ERROR ${label.build} ${task.id} has no result: ${error.message}`);
    process.exitCode = 1;
    return undefined;
  }
}

async function runAll(options, builds, runtime, relayOptions) {
  const earlier = options.resume ? readResults(options.file) : [];
  const results = [];
  const browser = await chromium.launch(chromiumOptions({ native: runtime === 'native' }));
  try {
    if (runtime === 'native') await requireNative(browser, builds[0]);
    for (const build of builds)
      for (const task of options.tasks) {
        const { id, half } = task;
        const label = {
          id,
          half,
          build: build.name,
          commit: build.commit,
          runtime,
          model: relayOptions.model,
        };
        const result =
          earlier.find((saved) => keyOf(saved) === keyOf(label)) ??
          (await runAndSave(task, label, { ...options, browser, build, relayOptions }));
        if (!result) continue;
        console.log(describeResult(result, options.transcripts));
        results.push(result);
      }
  } finally {
    await browser.close();
  }
  return results;
}

async function measure(options) {
  const builds = [];
  for (const name of options.builds) builds.push({ name, ...(await BUILDS[name]()) });
  const model = await startModel();
  try {
    const results = [];
    for (const runtime of options.runtimes)
      results.push(...(await runAll(options, builds, runtime, model.relayOptions)));
    return results;
  } finally {
    await model.close();
  }
}

function recall({ file, builds, runtimes, tasks, transcripts }) {
  const results = readResults(file).filter(
    ({ build, runtime, id }) =>
      builds.includes(build) && runtimes.includes(runtime) && tasks.some((task) => task.id === id),
  );
  if (results.length === 0) throw new Error(`${file} has no such results.`);
  for (const result of results) console.log(describeResult(result, transcripts));
  return results;
}

try {
  const options = readOptions();
  const results = options.report ? recall(options) : await measure(options);
  console.log(
    `\n${table(results)}\n\nRequests, tokens and seconds are means per task. Transcripts: ${options.file}`,
  );
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
