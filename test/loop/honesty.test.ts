import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { calls, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const TOOLS = `
  tool('book', ({ table }) => (table === 'free' ? 'booked' : { error: 'That table is taken.' }), { title: 'Book a table' });
  tool('drop_old');
  tool('look', () => 'seen', reads);`;
const UNASKED = { attributes: 'open approval="consequential"' };
const book = (table: string): [string, object] => ['book', { table }];

/** Slower than the panel paints, so that each chunk could be drawn. */
async function* slowly(chunks: string[]) {
  for (const chunk of chunks) yield setTimeout(60, chunk);
}

describe('an action that does not happen', () => {
  test('stops the later writes of its reply, gets one more chance, and is shown whatever the model says', async () => {
    const steps = [calls(book('taken'), 'drop_old', 'look'), 'All set!', 'Really, all set!'];
    const { chat, model } = await openChat(browser, TOOLS, steps, UNASKED);
    await chat.send();
    expect(await chat.ran()).toEqual(['book', 'look']);
    expect(resultsIn(model)[1].code).toBe('skipped');
    const [, second, third] = model.requests.map(({ messages }) => messages);
    expect(third.slice(0, second.length)).toEqual(second);
    expect(third.at(-1).content).toContain('did not succeed: book, drop_old');
    expect(await chat.texts()).toEqual(['Hello', 'Really, all set!']);
    expect(await chat.part('not-done').locator('li').allInnerTexts()).toEqual([
      'Book a table · Failed\ntaken',
      'Drop old · Skipped',
    ]);
  });

  test('is not asked for again if the visitor declined it, and is still shown after a reload', async () => {
    const { chat, model, page } = await openChat(browser, TOOLS, [
      calls(book('free'), 'drop_old'),
      'All set!',
    ]);
    await chat.type();
    await chat.part('deny').click();
    await chat.part('not-done').waitFor();
    await page.reload();
    await expect
      .poll(() => chat.part('not-done').innerText())
      .toMatch(/Book a table · Declined\sfree\sDrop old · Skipped/);
    expect(await chat.ran()).toEqual([]);
    expect(model.requests).toHaveLength(2);
  });

  test.each([
    ['at once', [calls(book('taken')), calls(book('also taken')), calls(book('free')), 'Done.']],
    ['after the reminder', [calls(book('taken')), 'Booked!', calls(book('free')), 'Done.']],
    ['under the right name', [calls('reserve'), calls(book('free')), 'Done.']],
    ['or that only read', [calls(['look', '{']), 'Done.']],
  ])('leaves no mark if it is put right %s', async (_, steps) => {
    const { chat, model } = await openChat(browser, TOOLS, steps, UNASKED);
    await chat.send();
    expect(model.requests).toHaveLength(steps.length);
    expect(await chat.texts()).toEqual(['Hello', 'Done.']);
    expect(await chat.read('chat.messages.at(-1).parts')).toBeUndefined();
  });

  test('is not put right by a success with another item of the same reply', async () => {
    const steps = [calls(book('free'), book('taken')), 'Both booked!', 'Both booked!'];
    const { chat } = await openChat(browser, TOOLS, steps, UNASKED);
    await chat.send();
    expect(await chat.part('not-done').innerText()).toContain('Book a table · Failed');
  });
});

describe('a call written as text', () => {
  /** Every text that the log has held. */
  const RECORD = `window.shown = '';
    const root = chat.shadowRoot;
    new MutationObserver(() => (shown += root.querySelector('.prose')?.textContent ?? ''))
      .observe(root, { subtree: true, childList: true, characterData: true });`;

  test('runs under the usual consent, and is never on screen', async () => {
    const text = ['<tool', '_call>\n{"name": "bo', 'ok", "arguments": {"table": "free"}}', '\n</tool_call>'];
    const { chat, model } = await openChat(browser, TOOLS + RECORD, [{ text: slowly(text) }, 'Done.']);
    await chat.type();
    await chat.part('approve').click();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual(['booked']);
    expect(await chat.read('shown')).toMatch(/^(Done\.)+$/);
  });

  test('is asked for again if it cannot be read, and then fails with Retry', async () => {
    const { chat, model } = await openChat(browser, TOOLS, ['book(table="free")', 'book(table="free")']);
    await chat.send();
    expect(model.requests[1].messages.at(-1).content).toContain('written as text');
    expect(await chat.texts()).toEqual(['Hello']);
    await chat.part('retry').waitFor();
  });
});

test('a relative link in a reply keeps its meaning on another page', async () => {
  const { chat, page, site } = await openChat(browser, '', ['A [shoe](trail.html).']);
  site.pages['/help/faq'] = site.pages['/'];
  await chat.send();
  await page.goto(`${site.origin}/help/faq`);
  expect(await page.getByRole('link', { name: 'shoe' }).evaluate((link) => link.href)).toBe(
    `${site.origin}/trail.html`,
  );
});
