import { expect, test } from 'vitest';
import { calls, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const TOOLS = `
  tool('add', ({ item }) => (item === 'gone' ? { error: 'Sold out.' } : 'added'), {
    inputSchema: { type: 'object', properties: { item: { type: 'string' }, size: { type: 'string', default: 'medium' } } } });
  tool('look', () => 'seen', reads);
  tool('pay', () => 'paid', { annotations: { consequentialHint: true } });`;
const add = (item) => ['add', { item }] as [string, object];

test('one click allows the calls in view, after a reload too, and never a consequential one', async () => {
  const { chat, page } = await openChat(browser, TOOLS, [
    calls(add('ham'), 'look', add('olives'), add('basil'), 'pay', add('late')),
    'Done.',
  ]);
  await chat.type();
  await chat.part('approve-all').waitFor();
  await page.reload();
  await chat.part('approve-all').getByText('Allow all 3').waitFor();
  expect(await chat.part('log').innerText()).toMatch(
    /ham.*medium.*olives.*medium.*basil.*medium.*Allow all 3/s,
  );
  await chat.part('approve-all').click();
  await chat.shows('hard to undo');
  expect([await chat.ran(), await chat.part('approve-all').count()]).toEqual([
    ['add', 'look', 'add', 'add'],
    0,
  ]);
  expect((await chat.read('runs()'))[3].input).toEqual({ item: 'basil', size: 'medium' });
});

test('a call that was allowed with others is skipped if an earlier one fails', async () => {
  const { chat, model } = await openChat(browser, TOOLS, [calls(add('gone'), add('ham')), 'No.', 'Sorry.']);
  await chat.type();
  await chat.part('approve-all').click();
  await chat.shows('Sorry.');
  expect(resultsIn(model)).toMatchObject([{ error: 'Sold out.' }, { code: 'skipped' }]);
  expect(await chat.ran()).toEqual(['add']);
});

test('of several reads that must ask, none runs before its own click', async () => {
  const { chat } = await openChat(browser, TOOLS, [calls('look', 'look', 'look'), 'Done.'], {
    attributes: 'open approval="always"',
  });
  await chat.type();
  await chat.part('approve-all').getByText('Allow all 3').waitFor();
  expect(await chat.ran()).toEqual([]);
  await chat.part('approve').click();
  await chat.part('approve-all').getByText('Allow all 2').waitFor();
  await expect.poll(chat.ran).toEqual(['look']);
  await chat.part('approve-all').click();
  await chat.shows('Done.');
  expect(await chat.ran()).toHaveLength(3);
});

test('allowing only the first call leaves the next one to ask', async () => {
  const { chat } = await openChat(browser, TOOLS, [calls(add('ham'), add('olives'))]);
  await chat.type();
  await chat.part('approve').click();
  await chat.card('awaiting-approval').getByText('olives').waitFor();
  expect(await chat.ran()).toEqual(['add']);
});
