import { readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { calls, chatPage } from '../support/chat.js';
import { ENGINES, useEngine } from '../support/engines.js';
import { startSite } from '../support/site.js';

describe.each(ENGINES)('$name', (engine) => {
  const open = useEngine(engine);

  test("a panel whose code failed to arrive loads at the next click, with a version in the script's URL too", async () => {
    const site = await startSite({
      pages: { '/': chatPage(`tool('look', undefined, reads)`, '').replace('chat.js', 'chat.js?v=2') },
    });
    onTestFinished(() => site.close());
    site.model.add(calls('look'), 'Done.');
    let isDown = true;
    for (const chunk of readdirSync('dist/chunks')) {
      site.pages[`/webmcp-chat/chunks/${chunk}`] = () =>
        isDown ? new Response(null, { status: 503 }) : undefined;
    }
    const page = await open(site.origin);
    const failure = await page.evaluate(
      () =>
        new Promise((resolve) => {
          chat.addEventListener('webmcp-chat-error', ({ detail }) => resolve(detail.failure.message));
          chat.shadowRoot.querySelector('[part=launcher]').click();
        }),
    );
    expect(failure).toContain('could not load');

    isDown = false;
    await page.evaluate(() => chat.shadowRoot.querySelector('[part=launcher]').click());
    await page.evaluate(() => chat.send('Hello'));
    await expect
      .poll(() => page.evaluate(() => chat.shadowRoot.querySelector('[data-state=done]')?.textContent))
      .toMatch(/look/i);
    expect(site.requested.filter((path) => path.endsWith('/webmcp-chat.js'))).toHaveLength(1);
  });

  test('a tap on the launcher after a failed load does not close the chat', async () => {
    const site = await startSite({ pages: { '/': chatPage('', '') } });
    onTestFinished(() => site.close());
    for (const chunk of readdirSync('dist/chunks'))
      site.pages[`/webmcp-chat/chunks/${chunk}`] = () => new Response(null, { status: 503 });
    const page = await open(site.origin);
    // The finger's arrival starts the download, a moment before the click.
    const tap = () =>
      page.evaluate(async () => {
        const launcher = chat.shadowRoot.querySelector('[part=launcher]');
        launcher.dispatchEvent(new PointerEvent('pointerenter'));
        await Promise.resolve();
        launcher.click();
      });
    await page.evaluate(() => chat.addEventListener('webmcp-chat-error', () => (window.hasFailed = true)));
    await tap();
    await expect.poll(() => page.evaluate(() => window.hasFailed)).toBe(true);

    await tap();
    expect(await page.evaluate(() => chat.open)).toBe(true);
  });
});
