import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { listTools } from '../../src/testing/index.js';
import { ask, call, offered, useDemo } from '../../test/demo/support.js';
import { resultsIn } from '../../test/support/chat.js';
import { RUNTIMES, useChromium } from '../../test/support/chromium.js';
import { FRAMEWORKS } from '../server/frameworks.js';

const start = useDemo();

describe.each(RUNTIMES)('%s', (runtime) => {
  const browser = useChromium(runtime);

  describe.each(FRAMEWORKS)('%s', (name) => {
    async function openApp(...steps) {
      const { origins, model } = await start(...steps);
      const page = await browser.newPage();
      const complaints = [];
      page.on(
        'console',
        (line) => ['error', 'warning'].includes(line.type()) && complaints.push(line.text()),
      );
      await page.goto(`${origins.shop}/${name}`);
      const hasTools = (...names) =>
        expect.poll(async () => (await listTools({ page })).map((tool) => tool.name).sort()).toEqual(names);
      await hasTools('get_trip', 'pack_item');
      return { page, model, hasTools, complaints };
    }

    test('starts without a warning, and binds the element’s properties', async () => {
      const { page, model, complaints } = await openApp('Hello.');
      await ask(page, 'Hi');
      await page.locator('[part~=assistant]', { hasText: 'Hello.' }).waitFor();
      expect(model.requests[0].messages.at(-1).content).toContain('The list is shown.');
      expect(await page.locator('webmcp-chat').evaluate((chat) => Number(chat.maxSteps))).toBe(10);
      expect(complaints).toEqual([]);
    });

    test.each([
      ['the component’s lifetime', 'Show the list'],
      ['enabled', 'Let the assistant pack'],
    ])('tools follow %s', async (_, label) => {
      const { page, model, hasTools } = await openApp('Without.', 'With.');
      const send = () => page.locator('webmcp-chat').evaluate((chat) => chat.send('Hi'));
      await page.getByLabel(label).uncheck();
      await hasTools('get_trip');
      await send();
      await page.getByLabel(label).check();
      await hasTools('get_trip', 'pack_item');
      await send();
      expect(model.requests.map(offered)).toEqual([['get_trip'], ['get_trip', 'pack_item']]);
    });

    test('a wrapped error reaches the model, which corrects its call', async () => {
      const { page, model } = await openApp(
        call('pack_item', { item: 'piano' }),
        call('pack_item', { item: 'tent' }),
        'Packed.',
      );
      await ask(page, 'Pack for me');
      await page.getByText('Assistant: awaiting-approval').waitFor();
      await page.locator('[part~=approve-always]').click();
      await page.locator('[part~=assistant]', { hasText: 'Packed.' }).waitFor();

      const [error, success] = resultsIn(model);
      expect(JSON.stringify(error)).toContain('The list has only: tent, stove, map.');
      expect(JSON.stringify(error)).not.toContain('content');
      expect(success).toEqual({ packed: 'tent' });
      const states = await page
        .locator('webmcp-chat')
        .evaluate((chat) => chat.messages.flatMap(({ calls = [] }) => calls.map(({ state }) => state)));
      expect(states).toEqual(['failed', 'done']);
      expect(await page.locator('main > * li').first().textContent()).toBe('tent: packed');
    });
  });

  test('a form with React’s controlled inputs submits what the model filled in', async () => {
    const booking = { guest: 'Ada', nights: '2', ground: 'gravel', dog: true, news: false };
    const { origins, model } = await start(call('book_pitch', booking), 'Booked.');
    const page = await browser.newPage();
    await page.goto(`${origins.shop}/react`);
    await page.getByLabel('Book a pitch').check();
    await ask(page, 'Book for me');
    await expect.poll(() => page.locator('[name=guest]').inputValue()).toBe('Ada');
    await page.getByRole('button', { name: 'Book', exact: true }).click();
    await page.locator('[part~=assistant]', { hasText: 'Booked.' }).waitFor();
    expect(resultsIn(model)).toEqual([booking]);
  });

  test('the same form as an ordinary one keeps what the model filled in when React draws it again', async () => {
    const booking = { guest: 'Ada', nights: '2', ground: 'gravel', dog: true, news: false };
    const { origins } = await start(call('fill_book_form', booking), 'Filled in.');
    const page = await browser.newPage();
    await page.goto(`${origins.shop}/react`);
    await page.getByLabel('Book a pitch').check();
    await page.locator('[toolname]').evaluate((form) => form.removeAttribute('toolname'));
    await page.locator('webmcp-chat').evaluate((chat) => void (chat.builtinTools = 'forms'));
    await ask(page, 'Book');
    // An ordinary form's labels are untrusted text, so filling it in asks.
    await page.locator('[part~=approve]').click();
    await page.locator('[part~=assistant]', { hasText: 'Filled in.' }).waitFor();
    await page.locator('[name=guest]').fill('Ada L.');
    const sent = await page.evaluate(() => String(new URLSearchParams(new FormData(document.forms[0]))));
    expect(sent).toBe('guest=Ada+L.&nights=2&ground=gravel&dog=on');
  });
});

test('the Vue app renders on the server, with the element in its HTML', async () => {
  const { origins } = await start();
  const html = await (await fetch(`${origins.shop}/vue`)).text();
  expect(html).toContain('tent: to pack');
  expect(html).toMatch(/<webmcp-chat endpoint="\/api\/chat"[^>]*>/);
});

test('each snippet in docs/frameworks.md is code from the apps', () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
  const squeeze = (code) => code.replace(/\/\/ .*|\s/g, '');
  const paths = FRAMEWORKS.flatMap((name) => [
    `${name}/vite.config.js`,
    ...readdirSync(new URL(`${name}/src`, import.meta.url)).map((file) => `${name}/src/${file}`),
  ]);
  const sources = squeeze(paths.map(read).join(''));
  const snippets = [...read('../../docs/frameworks.md').matchAll(/```\w+\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  expect(snippets).not.toEqual([]);
  expect(snippets.filter((code) => !sources.includes(squeeze(code)))).toEqual([]);
});
