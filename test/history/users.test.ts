import { expect, test } from 'vitest';
import { chatPage, echo, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const SECRET = `[{ role: 'user', content: 'Secret' }]`;

test('messages that were set before the chat loaded do not pass to the next user', async () => {
  const { chat, page, model } = await openChat(browser, `chat.messages = ${SECRET}`, echo, {
    attributes: 'user="a"',
  });
  expect(await page.evaluate(`chat.user = 'b'; chat.messages`)).toEqual([]);
  await chat.send('Mine');
  expect(JSON.stringify(model.requests)).not.toContain('Secret');
});

test('a message that was sent before the chat loaded does not go out as the next user', async () => {
  const { chat, page } = await openChat(browser, '', echo, { attributes: 'user="a"' });
  await page.evaluate(`{ const sent = chat.send('Secret'); chat.user = 'b'; sent }`);
  await chat.send('Mine');
  expect(await chat.texts()).toEqual(['Mine', 'Re: Mine']);
});

test.each([`chat.messages = ${SECRET}; chat.user = 'b'`, `chat.user = 'b'; chat.messages = ${SECRET}`])(
  'messages that are set together with a user are theirs: %s',
  async (change) => {
    const { chat, page } = await openChat(browser, '', echo, {
      attributes: 'open history="device" user="a"',
    });
    await chat.send('Mine');
    await page.evaluate(change);
    await chat.shows('Secret');
    await page.evaluate(`chat.user = 'a'`);
    await expect.poll(chat.texts).toEqual(['Mine', 'Re: Mine']);
  },
);

test("a page with no user takes the last person's conversation out of storage, until it names them", async () => {
  const { chat, page, site } = await openChat(browser, '', echo, {
    attributes: 'open user="a"',
    pages: { '/out': chatPage() },
  });
  const stored = () => page.evaluate('JSON.stringify(sessionStorage)');
  await chat.send('Secret');
  await page.goto(`${site.origin}/out`);
  await expect.poll(stored).not.toContain('Secret');
  await page.evaluate(`chat.user = 'a'`);
  await chat.shows('Re: Secret');
  await page.evaluate(`chat.user = ''`);
  await expect.poll(stored).not.toContain('Secret');
});
