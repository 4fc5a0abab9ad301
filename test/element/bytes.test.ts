import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { calls, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

/** The gzipped kB loaded in all by each stage. docs/performance.md has the current figures. */
const BUDGET = { closed: 14, request: 70, answer: 96, call: 128 };

const browser = useChromium();

test('each stage stays within its byte budget', async ({ annotate }) => {
  const { chat, site, page } = await openChat(browser, '', ['A **first** answer.', calls('look'), 'Done.'], {
    attributes: '',
  });
  const gzipped = (path) => gzipSync(readFileSync(path.replace('/webmcp-chat', 'dist')), { level: 9 }).length;
  async function check(stage) {
    const scripts = site.requested.filter((path) => path.endsWith('.js'));
    const kilobytes = scripts.reduce((sum, path) => sum + gzipped(path), 0) / 1000;
    await annotate(`${stage}: ${kilobytes.toFixed(1)} kB`);
    expect.soft(kilobytes, stage).toBeLessThanOrEqual(BUDGET[stage]);
  }

  await page.waitForLoadState('networkidle');
  await check('closed');

  await chat.part('launcher').click();
  await chat.part('input').waitFor();
  await check('request');

  await chat.send();
  await chat.shows('first');
  await check('answer');

  await page.evaluate(`void tool('look', undefined, reads)`);
  await chat.send();
  await chat.card('done').waitFor();
  await check('call');
});

test('the first request does not wait for Markdown, and its answer shows even if that never loads', async () => {
  const { chat, page } = await openChat(browser, '', ['A **first** answer.']);
  await chat.part('input').waitFor();
  await page.route('**/chunks/*', (route) => route.abort());
  await chat.send();
  await chat.shows('A **first** answer.');
  await page.unrouteAll();
  await chat.part('reload').click();
  await chat.part('log').locator('strong').waitFor();
});

test('opening the panel takes one round trip', async () => {
  const { chat, page } = await openChat(browser, '', [], { attributes: '' });
  await page.waitForLoadState('networkidle');
  const held = [];
  await page.route('**/chunks/*', (route) => void held.push(route));
  await chat.part('launcher').click();
  await expect.poll(() => held.length).toBeGreaterThan(0);
  // Once this later request is back, so are all that were started together with the first.
  await page.evaluate(() => fetch('/').then(() => {}));

  // Requests that follow from these are never answered.
  await Promise.all(held.map((route) => route.continue()));
  await expect.poll(() => chat.part('input').isVisible()).toBe(true);
});
