import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { calls, driveChat, echo, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const DEVICE = { attributes: 'open history="device"' };

/** As when a tab is frozen, and does not hear of the others. */
const OUT_OF_TOUCH = 'BroadcastChannel.prototype.postMessage = () => {}';

async function newTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  const chat = driveChat(tab);
  await chat.part('input').waitFor();
  return { ...chat, page: tab };
}

/** Each stored thread as the texts of its messages, in a fixed order. */
const storedThreads = (page) => () =>
  page.evaluate(async () => {
    const wait = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await wait(indexedDB.open('webmcp-chat'));
    const store = database.transaction('messages').objectStore('messages');
    const [keys, records] = await Promise.all([wait(store.getAllKeys()), wait(store.getAll())]);
    database.close();
    const threads = Object.groupBy(records, (_, index) => keys[index][0]);
    return Object.values(threads)
      .map((thread) => thread.map((record) => JSON.parse(record).content).join(' | '))
      .sort((a, b) => a.localeCompare(b));
  });

test('a thread that another tab deletes is gone after the next page load, and stays gone', async () => {
  const { chat, page } = await openChat(browser, OUT_OF_TOUCH, echo, DEVICE);
  await chat.send('Tents');
  await expect.poll(() => chat.read(`sessionStorage['webmcp-chat:::thread']`)).toBeTruthy();
  const other = await newTab(page);
  await other.part('threads').click();
  await other.part('delete-thread').click();
  await other.part('confirm-delete').click();
  await expect.poll(storedThreads(page)).toEqual([]);
  await page.reload();
  await chat.send('Boots');
  await expect.poll(storedThreads(page)).toEqual(['Boots | Re: Boots']);
});

test("the tab's conversation outlasts the loss of the database", async () => {
  const { chat, page, site } = await openChat(browser, '', echo, {
    ...DEVICE,
    pages: { '/bare': 'No chat' },
  });
  await chat.send('Tents');
  await expect.poll(() => chat.read(`sessionStorage['webmcp-chat:::thread']`)).toBeTruthy();
  await page.goto(`${site.origin}/bare`);
  await page.evaluate(
    () => new Promise((resolve) => (indexedDB.deleteDatabase('webmcp-chat').onsuccess = () => resolve(0))),
  );
  await page.goto(site.origin);
  await chat.shows('Re: Tents');
  expect(await chat.texts()).toEqual(['Tents', 'Re: Tents']);
});

test('threads are kept between visits, and can be listed, switched, exported and deleted', async () => {
  const { chat, page } = await openChat(browser, '', echo, DEVICE);
  await chat.send('Tents');
  await chat.part('new-chat').click();
  await chat.send('Boots');
  await expect.poll(storedThreads(page)).toEqual(['Boots | Re: Boots', 'Tents | Re: Tents']);

  const visit = await newTab(page);
  await page.close();
  await visit.shows('Re: Boots');
  await visit.part('threads').click();
  await visit.part('thread').filter({ hasText: 'Tents' }).click();
  await visit.shows('Re: Tents');
  await visit.page.reload();
  await visit.shows('Re: Tents');

  await visit.part('threads').click();
  const [download] = await Promise.all([
    visit.page.waitForEvent('download'),
    visit.part('export-thread').first().click(),
  ]);
  const exported = JSON.parse(readFileSync(await download.path(), 'utf8'));
  expect(exported.messages.map(({ content }) => content)).toEqual(['Boots', 'Re: Boots']);
  await visit.part('delete-thread').last().click();
  await visit.part('confirm-delete').click();
  await expect.poll(storedThreads(visit.page)).toEqual(['Boots | Re: Boots']);
  expect(await visit.texts()).toEqual([]);
});

test('one tab that moves from page to page keeps one thread', async () => {
  const { chat, page } = await openChat(browser, '', echo, DEVICE);
  for (const text of ['1', '2', '3']) {
    await chat.send(text);
    await page.reload();
  }
  await chat.send('4');
  await expect.poll(storedThreads(page)).toEqual(['1 | Re: 1 | 2 | Re: 2 | 3 | Re: 3 | 4 | Re: 4']);
});

test('two tabs that both write to one thread lose nothing', async () => {
  const { chat, page } = await openChat(browser, OUT_OF_TOUCH, echo, DEVICE);
  await chat.send('Start');
  await expect.poll(storedThreads(page)).toEqual(['Start | Re: Start']);
  const other = await newTab(page);
  await Promise.all([chat.send('A'), other.send('B')]);
  await expect
    .poll(storedThreads(page))
    .toEqual(['Start | Re: Start | A | Re: A', 'Start | Re: Start | B | Re: B']);
});

test("opening the other tab's thread during a turn does not overwrite it", async () => {
  const steps = (body) =>
    body.messages.at(-1).content.endsWith('Slow') ? { text: liveText('So') } : echo(body);
  const { chat, page } = await openChat(browser, OUT_OF_TOUCH, steps, DEVICE);
  await chat.send('Start');
  await expect.poll(storedThreads(page)).toEqual(['Start | Re: Start']);
  await (await newTab(page)).send('B');
  await expect.poll(storedThreads(page)).toEqual(['Start | Re: Start | B | Re: B']);
  await chat.send('A');
  await chat.type('Slow');
  await chat.shows('So');
  await chat.part('threads').click();
  await page.locator('[part~=thread][aria-current=false]').click();
  await chat.shows('Re: B');
  await chat.send('C');
  await page.reload();
  await chat.send('D');
  await expect
    .poll(storedThreads(page))
    .toEqual([
      'Start | Re: Start | A | Re: A | Slow | So',
      'Start | Re: Start | B | Re: B | C | Re: C | D | Re: D',
    ]);
});

test("a second tab does not take over the first one's turn", async () => {
  const { chat, page } = await openChat(browser, `tool('write')`, [calls('write'), 'Done.'], DEVICE);
  await chat.type();
  await expect.poll(storedThreads(page)).toEqual(['Hello | ']);
  const other = await newTab(page);
  await other.card('cancelled').waitFor();
  await chat.part('approve').click();
  await expect.poll(storedThreads(page)).toEqual(['Hello |  | Done.']);
  await other.page.reload();
  await other.shows('Done.');
  expect(await other.ran()).toEqual([]);
});

test("one user never sees another's threads", async () => {
  const { chat, page } = await openChat(browser, `chat.user = 'a'`, echo, DEVICE);
  await chat.send('Secret');
  await page.evaluate(`chat.user = 'b'`);
  await chat.send('Mine');
  await chat.part('threads').click();
  await expect.poll(() => chat.part('thread').allTextContents()).toEqual([expect.stringContaining('Mine')]);
  await page.evaluate(`chat.user = 'a'`);
  await expect.poll(chat.texts).toEqual(['Secret', 'Re: Secret']);
});

test('a database from a newer version is left alone, and the chat works', async () => {
  const { chat, page, site } = await openChat(browser, '', echo, {
    ...DEVICE,
    path: '/plain',
    pages: { '/plain': 'No chat' },
  });
  await page.evaluate(
    `new Promise((resolve) => (indexedDB.open('webmcp-chat', 9).onsuccess = ({ target }) => resolve(target.result.close())))`,
  );
  await page.goto(site.origin);
  await chat.part('notice').waitFor();
  await chat.send('Hi');
  await page.reload();
  await chat.shows('Re: Hi');
  expect(await chat.read('indexedDB.databases()')).toEqual([{ name: 'webmcp-chat', version: 9 }]);
});

test("tabs follow each other's replies and deletions", async () => {
  const { chat, page } = await openChat(browser, '', echo, DEVICE);
  await chat.send('One');
  await expect.poll(storedThreads(page)).toEqual(['One | Re: One']);
  const other = await newTab(page);
  await other.send('Two');
  await chat.shows('Re: Two');
  await chat.send('Three');
  await other.shows('Re: Three');
  expect(await storedThreads(page)()).toEqual(['One | Re: One | Two | Re: Two | Three | Re: Three']);
  await other.part('threads').click();
  await other.part('delete-thread').click();
  await other.part('confirm-delete').click();
  await expect.poll(chat.texts).toEqual([]);
});

test('a rating in a tab that is behind makes no copy, and brings no deleted thread back', async () => {
  const { chat, page } = await openChat(browser, OUT_OF_TOUCH, echo, DEVICE);
  await chat.send('One');
  await expect.poll(storedThreads(page)).toEqual(['One | Re: One']);
  const other = await newTab(page);
  await other.send('Two');
  await expect.poll(storedThreads(page)).toEqual(['One | Re: One | Two | Re: Two']);
  // A tab lists its threads only after its writes.
  const rateAndList = async (rating) => {
    await chat.part(rating).click();
    await chat.part('threads').click();
  };
  await rateAndList('up');
  await expect.poll(async () => (await newTab(page)).read('chat.messages[1].feedback')).toBe('up');
  expect(await storedThreads(page)()).toEqual(['One | Re: One | Two | Re: Two']);

  await other.part('threads').click();
  await other.part('delete-thread').click();
  await other.part('confirm-delete').click();
  await expect.poll(storedThreads(page)).toEqual([]);
  await chat.part('threads').click();
  await rateAndList('down');
  await page.getByText('No saved chats yet').waitFor();
  expect(await storedThreads(page)()).toEqual([]);
});

test('closing the tab during a reply keeps the text so far, and offers another answer', async () => {
  const { chat, page } = await openChat(
    browser,
    '',
    [{ text: liveText('Half an answer') }, 'Whole.'],
    DEVICE,
  );
  await chat.type();
  await expect.poll(storedThreads(page)).toEqual(['Hello | Half an answer']);
  const visit = await newTab(page);
  await page.close();
  await visit.shows('Half an answer');
  await visit.part('regenerate').click();
  await visit.shows('Whole.');
});

test('a draft stays with its thread, and Escape only takes back a Delete', async () => {
  const { chat, page } = await openChat(browser, '', echo, DEVICE);
  await chat.send('Tents');
  await chat.part('input').fill('About tents');
  await chat.part('new-chat').click();
  await expect.poll(() => chat.part('input').inputValue()).toBe('');
  await chat.send('Boots');
  await page.reload();
  await chat.part('threads').click();
  await chat.part('delete-thread').first().click();
  await page.keyboard.press('Escape');
  expect([await chat.read('chat.open'), await chat.part('confirm-delete').count()]).toEqual([true, 0]);
  await chat.part('thread').filter({ hasText: 'Tents' }).click();
  await expect.poll(() => chat.part('input').inputValue()).toBe('About tents');
});

test('a message that the site adds in two tabs is there once', async () => {
  const { chat, page } = await openChat(browser, '', echo, DEVICE);
  await chat.send('One');
  await expect.poll(storedThreads(page)).toEqual(['One | Re: One']);
  const other = await newTab(page);
  await other.shows('Re: One');
  const add = `chat.addMessage({ id: 'm1', role: 'assistant', author: 'Support', content: 'Hi' })`;
  await Promise.all([chat.read(add), other.read(add)]);
  await other.part('threads').click();
  await other.part('thread').waitFor();
  await expect.poll(storedThreads(page)).toEqual(['One | Re: One | Hi']);
  expect([await chat.texts(), await other.texts()]).toEqual(Array(2).fill(['One', 'Re: One', 'Hi']));
});
