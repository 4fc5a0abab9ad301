import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { bundleAsASite } from '../../scripts/bundle-as-a-site.js';
import { scriptedModel } from '../../src/testing/index.js';
import { calls, chatPage, driveChat, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { WIDGET_SCRIPT } from '../support/site.js';

/** The gzipped kB that have loaded by each stage, with the script tag. docs/performance.md has the current figures. */
const BUDGET = { closed: 12, request: 50, call: 85, all: 118 };
const BUNDLER_ALLOWANCE = 1.1;

const MARKDOWN = /\/reply-text-/;

const browser = useChromium();

/** Goes through a first turn, and lets each stage have only the scripts that it cannot do without. */
async function measure({ tags, files }) {
  const model = scriptedModel([calls('look'), 'A **first** answer.']);
  const start = chatPage(`tool('look', undefined, reads)`, '').replace(WIDGET_SCRIPT, tags);
  const { site, page } = await browser.open({ model, pages: { '/': start, ...files } });
  const chat = driveChat(page);
  const gzipped = (path) =>
    gzipSync(files[path] ?? readFileSync(path.replace('/webmcp-chat', 'dist')), { level: 9 }).length;
  const loaded = () =>
    site.requested.filter((path) => path.endsWith('.js')).reduce((sum, path) => sum + gzipped(path), 0) /
    1000;

  await page.waitForLoadState('networkidle');
  const closed = loaded();

  const held = new Set();
  let isHeld = (_url) => true;
  const release = () =>
    Promise.all(
      [...held].map((route) => isHeld(route.request().url()) || (held.delete(route) && route.continue())),
    );
  await page.route('**/*.js', (route) =>
    isHeld(route.request().url()) ? held.add(route) : route.continue(),
  );

  await chat.part('launcher').click();
  await expect.poll(() => held.size).toBeGreaterThan(0);
  // Once this later request is back, so are all that were started together with the first.
  await page.evaluate(() => fetch('/').then(() => {}));
  const firstRoundTrip = [...held].map((route) => route.request().url());
  isHeld = (url) => !firstRoundTrip.includes(url);
  await release();
  await chat.type();
  await expect.poll(() => model.requests.length).toBe(1);
  const request = loaded();

  isHeld = (url) => MARKDOWN.test(url);
  await release();
  await chat.card('done').waitFor();
  const call = loaded();

  isHeld = () => false;
  await release();
  await chat.part('log').locator('strong').waitFor();
  return { closed, request, call, all: loaded() };
}

test('one round trip opens the panel and sends a request, and each stage keeps its budget in both builds', async ({
  annotate,
}) => {
  const tag = await measure({ tags: '<script src="/webmcp-chat/embed.js"></script>', files: {} });
  const bundled = await measure(await bundleAsASite());
  await annotate(`kB with the script tag: ${JSON.stringify(tag)}. Through Vite: ${JSON.stringify(bundled)}`);
  for (const [stage, budget] of Object.entries(BUDGET)) {
    expect.soft(tag[stage], stage).toBeLessThanOrEqual(budget);
    expect.soft(bundled[stage], `${stage}, through Vite`).toBeLessThanOrEqual(budget * BUNDLER_ALLOWANCE);
  }
});

test('text shows while Markdown is still loading, and is formatted once it has', async () => {
  const { chat, page } = await openChat(browser, '', ['A **first** answer.']);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(MARKDOWN, (route) => held.then(() => route.continue()));
  await chat.type();
  await chat.part('log').getByText('A **first** answer.').waitFor();
  expect(await chat.part('stop').count()).toBe(1);
  release();
  await chat.part('log').locator('strong').waitFor();
});

test('an answer shows even if Markdown never loads', async () => {
  const { chat, page } = await openChat(browser, '', ['A **first** answer.']);
  await page.route(MARKDOWN, (route) => route.abort());
  await chat.part('input').waitFor();
  await chat.send();
  await chat.shows('A **first** answer.');
  await page.unrouteAll();
  await chat.part('reload').click();
  await chat.part('log').locator('strong').waitFor();
});

test('a message sent before the code for replies has come shows, and its turn survives a failed download', async () => {
  const { chat, page } = await openChat(browser, '', ['An answer.', 'An answer.'], { attributes: '' });
  let fail;
  const held = new Promise((resolve) => (fail = resolve));
  await page.route(/\/replies-/, (route) => held.then(() => route.abort()));
  await chat.part('launcher').click();
  await chat.type('My question');
  await chat.shows('My question');
  await chat.part('log').getByRole('status').getByText(/\w/).waitFor();

  fail();
  await chat.reaches('error');
  await page.getByRole('alert').waitFor();
  await page.unrouteAll();
  await chat.part('reload').click();
  await chat.part('retry').click();
  await chat.shows('An answer.');
  expect(await chat.texts()).toEqual(['My question', 'An answer.']);
});
