import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { calls, chatPage, driveChat, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const STORED = `(async () => [...Object.keys(sessionStorage), ...Object.keys(localStorage), ...await indexedDB.databases(), document.cookie].filter(Boolean))()`;
const OURS = `Object.fromEntries(Object.entries(sessionStorage).filter(([key]) => key.startsWith('webmcp-chat')))`;

describe('history="tab"', () => {
  test('transcript, draft and open state return after a link, a reload and Back, in this tab only', async () => {
    const { chat, page, site } = await openChat(browser, '', ['Hi there.'], {
      attributes: '',
      pages: { '/next': chatPage('', '') },
    });
    await chat.part('launcher').click();
    await chat.type();
    await chat.shows('Hi there.');
    await chat.part('input').fill('unsent');
    for (const move of [() => page.goto(`${site.origin}/next`), () => page.reload(), () => page.goBack()]) {
      await move();
      await chat.shows('Hi there.');
      expect(await chat.part('input').inputValue()).toBe('unsent');
    }
    await chat.part('close').click();
    await page.reload();
    await expect.poll(chat.texts).toEqual(['Hello', 'Hi there.']);
    expect(await chat.read('chat.open')).toBe(false);

    const other = await page.context().newPage();
    await other.goto(site.origin);
    await driveChat(other).part('launcher').click();
    await driveChat(other).part('input').waitFor();
    expect(await driveChat(other).texts()).toEqual([]);
  });

  test.each(['', 'open', 'mode="inline"', 'open history="device"'])(
    'nothing is stored or sent before the first use [%s]',
    async (attributes) => {
      const seed = `chat.messages = [{ role: 'assistant', content: 'Welcome' }]`;
      const { chat, model, page } = await openChat(browser, seed, [], { attributes });
      await (attributes ? chat.shows('Welcome') : chat.part('launcher').hover());
      await page.reload({ waitUntil: 'networkidle' });
      expect([await chat.read(STORED), model.requests]).toEqual([[], []]);
    },
  );

  test('history="none" stores nothing', async () => {
    const { chat, page } = await openChat(browser, '', ['Hi there.'], { attributes: 'history="None"' });
    await chat.part('launcher').click();
    await chat.type();
    await chat.shows('Hi there.');
    await page.reload();
    expect([await chat.read(STORED), await chat.texts()]).toEqual([[], []]);
  });

  test("a change of user ends the turn, and nothing of the last person's is shown, sent or kept", async () => {
    const steps = [calls('write'), { text: liveText('Secret reply') }, calls('write')];
    const { chat, model, page } = await openChat(browser, `tool('write')`, steps, {
      attributes: 'open user="a"',
    });
    await chat.type('Secret question');
    await chat.part('approve-always').click();
    await chat.shows('Secret reply');
    await chat.part('input').fill('Secret draft');
    expect(await page.evaluate(`chat.user = 'b'; chat.messages.length`)).toBe(0);
    await expect.poll(() => model.hangUps.length).toBe(1);
    expect(await chat.part('input').inputValue()).toBe('');
    await chat.type();
    await chat.reaches('awaiting-approval');
    const traces = [model.requests[2], await chat.read(OURS), await chat.part('panel').textContent()];
    expect(JSON.stringify(traces)).not.toContain('Secret');
  });

  test('unsent files outlast a page load, until they are sent or the user changes', async () => {
    const { chat, model, page } = await openChat(browser, '', ['Read.']);
    const attach = async (name) => {
      await chat.part('input').waitFor();
      await page
        .locator('input[type=file]')
        .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from('Size 42') });
      await expect.poll(() => chat.read(OURS)).toHaveProperty(['webmcp-chat:::files']);
    };
    await attach('sizes.txt');
    await page.reload();
    await chat.part('attachment').waitFor();
    await chat.type();
    await chat.shows('Read.');
    expect(model.requests[0].messages.at(-1).content).toMatch(/sizes\.txt\nSize 42/);
    await page.reload();
    await chat.shows('Read.');
    expect(await chat.part('remove-attachment').count()).toBe(0);

    await attach('private.txt');
    await page.evaluate(`chat.user = 'b'`);
    await expect.poll(() => chat.part('attachment').count()).toBe(0);
    expect(await chat.read(OURS)).not.toHaveProperty(['webmcp-chat:::files']);
  });

  test('a page that names its user late still finds their conversation', async () => {
    const { chat, page } = await openChat(browser, `setTimeout(() => (chat.user = 'a'), 400)`, ['Hi there.']);
    await page.waitForFunction('chat.user');
    await chat.send();
    await page.reload();
    await chat.shows('Hi there.');
  });

  test("a long conversation comes back whole, takes a small share of the host's quota, and is unreadable outside its tab", async () => {
    const { chat, page } = await openChat(browser, '', () => 'Noted.');
    await page.evaluate(async () => {
      for (let index = 0; index < 14; index++) await chat.send(`${index} ${'private '.repeat(11_000)}`);
    });
    const before = await chat.texts();
    await expect.poll(() => chat.read(`JSON.stringify(${OURS}).length`)).toBeLessThan(420_000);
    await page.reload();
    await expect.poll(chat.texts).toEqual(before);
    const outside = await page.evaluate(async () => {
      const wait = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await wait(indexedDB.open('webmcp-chat'));
      const segments = await wait(database.transaction('segments').objectStore('segments').getAll());
      return segments.map(({ data }) => new TextDecoder().decode(data).includes('private'));
    });
    expect(new Set(outside)).toEqual(new Set([false]));
  });

  test('a history of several megabytes that is set at once comes back whole', async () => {
    const { chat, page } = await openChat(browser, '', () => 'Noted.');
    await page.evaluate(
      `void (chat.messages = Array.from({ length: 3000 }, (_, i) => ({ role: i % 2 ? 'assistant' : 'user', content: i + ' x'.repeat(500) })))`,
    );
    await chat.send();
    const starts = () => chat.read('chat.messages.map(({ content }) => content.slice(0, 6)).join()');
    const before = await starts();
    await expect.poll(() => chat.read(`JSON.stringify(${OURS})`)).toMatch(/count\W+3002/);
    await page.reload();
    await expect.poll(starts).toBe(before);
  });

  test('a queued message whose files do not fit in sessionStorage survives a page load', async () => {
    const fill = `sessionStorage.host ??= 'x'.repeat(4_400_000)`;
    const { chat, page } = await openChat(browser, fill, [{ text: liveText('Wait') }, 'One.', 'Two.']);
    await chat.type('First');
    await chat.shows('Wait');
    const file = { name: 'big.txt', mimeType: 'text/plain', buffer: Buffer.from('a'.repeat(180_000)) };
    await page.locator('input[type=file]').setInputFiles(file);
    await chat.part('attachment').waitFor();
    await chat.type('Second');
    await expect.poll(() => chat.read(`JSON.stringify(${OURS})`)).toMatch(/segments\W+id/);
    await page.reload();
    await expect.poll(chat.texts).toEqual(['First', 'One.', 'Second', 'Two.']);
    expect(await chat.read('chat.messages[2].attachments[0].text.length')).toBe(180_000);
  });

  test('a handover that came late, as after Back, does not let a copy of the tab go on with a later turn', async () => {
    const { chat, page } = await openChat(browser, `tool('write')`, ['Hi.', calls('write')]);
    await chat.send();
    await page.evaluate(
      `sessionStorage['webmcp-chat:::baton'] = JSON.stringify({ token: 'late', at: Date.now(), tab: 'this' })`,
    );
    await chat.type();
    await chat.reaches('awaiting-approval');
    const [copy] = await Promise.all([page.waitForEvent('popup'), page.evaluate(`void open('/')`)]);
    await driveChat(copy).card('cancelled').waitFor();
  });

  test('saving writes what changed, not the history', async () => {
    const seed = `chat.messages = Array.from({ length: 200 }, (_, i) => ({ role: i % 2 ? 'assistant' : 'user', content: 'x'.repeat(500) }))`;
    const { chat, page } = await openChat(browser, seed, () => 'Noted.');
    await chat.send();
    await page.evaluate(`{
      const { setItem } = Storage.prototype;
      window.written = 0;
      Storage.prototype.setItem = function (key, value) { written += value.length; setItem.call(this, key, value); };
    }`);
    await chat.send();
    expect(await chat.read('written')).toBeLessThan(3000);
    await page.reload();
    await expect.poll(() => chat.read('chat.messages.length')).toBe(204);
  });
});

describe('storage that fails', () => {
  test.each([
    [
      'blocked',
      `Object.defineProperty(window, 'sessionStorage', { get() { throw new DOMException('', 'SecurityError'); } })`,
    ],
    [
      'full',
      `for (let size = 1 << 22; size; size >>= 1) try { sessionStorage['host' + size] = 'x'.repeat(size); } catch {}`,
    ],
  ])('when it is %s, the chat works and says so', async (_, script) => {
    const { chat } = await openChat(browser, script, ['Hi there.']);
    await chat.type();
    await chat.shows('Hi there.');
    await chat.part('notice').waitFor();
  });

  test('a write that could not be recorded is not offered again after a reload', async () => {
    const { chat, page } = await openChat(browser, `tool('write', () => new Promise(() => {}))`, [
      calls('write'),
    ]);
    await chat.type();
    await chat.reaches('awaiting-approval');
    await page.evaluate(`{
      const { setItem } = Storage.prototype;
      Storage.prototype.setItem = function (key, value) {
        if (/"running"|"approved"|"count"/.test(value)) throw new DOMException('', 'QuotaExceededError');
        setItem.call(this, key, value);
      };
      IDBFactory.prototype.open = () => { throw new DOMException('', 'QuotaExceededError'); };
    }`);
    await chat.part('approve').click();
    await expect.poll(chat.ran).toEqual(['write']);
    await page.reload();
    await chat.card('outcome-unknown').waitFor();
    expect(await chat.part('approve').count()).toBe(0);
  });

  test.each([
    ['damaged', ':1', '{"id":'],
    ['from a newer version', ':head', '{"version":2,"shape":"unknown"}'],
  ])('a record that is %s is kept and named, and the chat goes on beside it', async (_, suffix, value) => {
    const { chat, page } = await openChat(browser, '', ['First.', 'Second.']);
    await chat.send();
    await page.evaluate(
      ([end, text]) => (sessionStorage[Object.keys(sessionStorage).find((key) => key.endsWith(end))] = text),
      [suffix, value],
    );
    const unreadable = await chat.read(OURS);
    await page.reload();
    await chat.part('notice').waitFor();
    await chat.send();
    await page.reload();
    await chat.shows('Second.');
    expect(await chat.read(OURS)).toMatchObject(unreadable);
  });
});

test('a conversation saved in format 1 opens whole, and can be continued', async () => {
  const fixture = JSON.parse(readFileSync(new URL('format-1.json', import.meta.url), 'utf8'));
  const { chat, model, page } = await openChat(browser, '', ['Still here.']);
  await page.evaluate((records) => {
    for (const [key, record] of Object.entries(records)) sessionStorage.setItem(key, JSON.stringify(record));
  }, fixture.sessionStorage);
  await page.reload();
  const saved = Object.values(fixture.sessionStorage).filter((record) => record.role);
  await expect.poll(() => chat.read('chat.messages')).toEqual(saved);
  await chat.send();
  expect(model.requests[0].messages.filter(({ role }) => role === 'tool')).toHaveLength(3);
});
