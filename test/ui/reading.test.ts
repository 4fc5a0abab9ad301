import { expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { html } from '../support/site.js';
import { TAG, useWidget } from './widget.js';

const open = useWidget();

async function streaming(first, options = {}) {
  const text = liveText(first);
  const widget = await open({ steps: [{ text }], ...options });
  await widget.launch();
  await widget.say('Hi');
  await widget.part('assistant').waitFor();
  const write = (more, shown) => {
    text.write(more);
    return widget.part('log').getByText(shown).waitFor();
  };
  const end = () => {
    text.end();
    return widget.part('regenerate').waitFor();
  };
  return { ...widget, write, end };
}

test('a reader who scrolls up is left there, can jump back, and the page never scrolls', async () => {
  const lines = (name) => Array.from({ length: 40 }, (_, n) => `${name} ${n}.\n\n`).join('');
  const { page, part, write } = await streaming(lines('First'), {
    body: `${TAG}<div style="height:4000px"></div>`,
  });
  const top = async (text) => Math.round((await part('log').getByText(text).boundingBox()).y);
  await part('log').hover();
  await page.mouse.wheel(0, -9000);
  await expect.poll(() => top('First 0.')).toBeGreaterThan((await part('log').boundingBox()).y + 60);
  const before = await top('First 0.');
  expect(before).toBeLessThan((await part('log').boundingBox()).y + 120);
  await write(lines('Second'), 'Second 39.');
  expect(Math.abs((await top('First 0.')) - before)).toBeLessThan(2);

  await part('latest').click();
  await write(lines('Third'), 'Third 39.');
  expect(await top('Third 39.')).toBeLessThan((await part('input').boundingBox()).y);
  const isTopDrawn = await part('log').evaluate((log) => {
    const { x, y } = log.getBoundingClientRect();
    const elements = log.getRootNode().elementsFromPoint(x + 40, y + 2);
    return elements.some(({ part }) => part.contains('assistant'));
  });
  expect(isTopDrawn).toBe(true);
  await part('log').hover();
  await page.mouse.wheel(0, 9000);
  await write('Last', 'Last');
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

test('a selection survives the stream and its end', async () => {
  const { page, part, write, end } = await streaming('The first paragraph');
  await part('assistant')
    .locator('p')
    .evaluate(({ firstChild }) => getSelection().setBaseAndExtent(firstChild, 4, firstChild, 9));
  await write(' goes on.\n\nA **second** one.', 'second');
  await end();
  expect(await page.evaluate(() => String(getSelection()))).toBe('first');
});

test('prices and single tildes stay literal, and half-written marks never show', async () => {
  const { part, write, end } = await streaming('Price: ');
  await write('**$75', '$75');
  expect(await part('assistant').innerText()).toBe('Price: $75');
  for (const character of '0** or ~$5 to ~$10') await write(character, 'Price');
  await end();
  expect(await part('assistant').innerText()).toBe('Price: $750 or ~$5 to ~$10');
  expect(await part('assistant').locator('strong, del').allTextContents()).toEqual(['$750']);
});

test('bold works beside CJK punctuation', async () => {
  const { part, end } = await streaming('**注意：**正文\n\nこれは**「重要」**です');
  await end();
  expect(await part('assistant').locator('strong').allTextContents()).toEqual(['注意：', '「重要」']);
});

test('a right-to-left page mirrors the layout, and each block takes its own direction', async () => {
  const pages = { '/': html(TAG).replace('lang="en"', 'lang="ar" dir="rtl"') };
  const { part, end } = await streaming('الحذاء RR-42 بسعر $129\n\nIn English too.', { pages });
  await end();
  const x = async (name) => (await part(name).boundingBox()).x;
  const direction = (locator) =>
    locator.evaluateAll((all) => all.map((each) => getComputedStyle(each).direction));
  expect([await x('launcher'), (await x('send')) < (await x('input'))]).toEqual([20, true]);
  expect(await direction(part('assistant').locator('p'))).toEqual(['rtl', 'ltr']);
  expect(await direction(part('user').or(part('input')))).toEqual(['ltr', 'rtl']);
  await part('input').fill('English');
  expect(await direction(part('input'))).toEqual(['ltr']);
});

test('the texts follow the language, load only when it is used, and yield to `strings`', async () => {
  const { page, site, part, launch } = await open({
    pages: { '/': html(TAG).replace('lang="en"', 'lang="PT_br"') },
  });
  const label = (name) => part(name).getAttribute('aria-label');
  expect(await label('launcher')).toBe('Assistente');
  await launch();
  await expect.poll(() => label('send')).toBe('Enviar');
  expect(
    site.requested.flatMap((path) => path.match(/chunks\/(ar|de|es|fa|fr|ja|pt|th|vi|zh)-/)?.[1] ?? []),
  ).toEqual(['pt']);
  await page
    .locator('webmcp-chat')
    .evaluate((chat) => Object.assign(chat, { lang: 'sv', strings: { send: 'Skicka' } }));
  await expect.poll(async () => [await label('send'), await label('close')]).toEqual(['Skicka', 'Close']);
});

test('text before a lone closing think tag is folded away as reasoning', async () => {
  const { part, write, end } = await streaming('Let me see.');
  await write('\n</think>\n\nIt is open.', 'It is open.');
  await end();
  expect(await part('assistant').innerText()).toBe('It is open.');
  await part('reasoning').click();
  await part('log').getByText('Let me see.').waitFor();
});
