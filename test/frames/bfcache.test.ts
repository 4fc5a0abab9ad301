import { chromium } from 'playwright';
import { expect, test } from 'vitest';
import { chromiumOptions } from '../../scripts/chromium.js';
import { chatPage } from '../support/chat.js';
import { startSite } from '../support/site.js';

test("a cross-site frame has its host's tools after Back from the cache", async ({ onTestFinished }) => {
  const [host, assistant] = await Promise.all([startSite(), startSite()]);
  const frameOrigin = assistant.origin.replace('127.0.0.1', 'localhost');
  assistant.pages['/'] = chatPage('', `mode="inline" from-origins="${host.origin}"`);
  host.pages['/'] = host.pages['/next'] = chatPage(
    `window.count = 0;
    window.add = () => void tool('tool' + count++, undefined, { exposedTo: ['${frameOrigin}'] }); add();`,
    `open frame-src="${frameOrigin}/"`,
  );
  // Playwright turns the cache off, and its locators lose track of a restored page.
  const browser = await chromium.launch({
    ...chromiumOptions(),
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
  });
  onTestFinished(() => Promise.all([browser.close(), host.close(), assistant.close()]));
  const page = await browser.newPage();
  await page.goto(host.origin);
  const cdp = await page.context().newCDPSession(page);
  const run = (expression: string) =>
    cdp.send('Runtime.evaluate', { expression }).then(
      ({ result }) => result.value,
      () => undefined,
    );
  const hasAllTools = (path: string) =>
    expect.poll(() => run('chat.tools.length === count && location.pathname')).toBe(path);

  // A message is lost about once in ten rounds, so set ROUNDS higher after a change to the polyfill's frames.
  for (let round = 0; round < Number(process.env.ROUNDS ?? 3); round++) {
    await hasAllTools('/');
    // The frame is asking for the new tool as the page goes.
    await run(`add(); location.href = '/next'`);
    await hasAllTools('/next');
    await run('history.back()');
  }
  await hasAllTools('/');
});
