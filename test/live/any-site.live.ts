// The first task on each site of `bench:sites`: a question with a source, and a comment left for the visitor to send.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { runSiteTask } from '../../bench/sites/run-task.js';
import { SITES } from '../../bench/sites/tasks.js';
import { startModel } from '../../bench/tasks/model.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
let model;

beforeAll(async () => {
  model = await startModel();
  return () => model.close();
});

test.each(Object.entries(SITES))('one tag is enough on %s', async (_, { start, tasks: [task] }) => {
  const site = await start();
  onTestFinished(() => site.close());
  const { faults, transcript } = await runSiteTask(await browser.newPage(), site, task, model.relayOptions);
  expect(faults, JSON.stringify(transcript, null, 2)).toEqual([]);
});
