import { expect, test } from 'vitest';
import { calls, offeredIn, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();

test('two objects as user are two people', async () => {
  const { chat, page } = await openChat(browser, `chat.user = { id: 'a' }`, ['Hi.']);
  await chat.send();
  expect(await page.evaluate(`chat.user = { id: 'a' }; chat.messages.length`)).toBe(2);
  expect(await page.evaluate(`chat.user = { id: 'b' }; chat.messages.length`)).toBe(0);
});

test('a rule of toolPolicy counts in any case, and a misspelt one asks', async () => {
  const script = `tool('export'); tool('look', undefined, reads); chat.toolPolicy = { export: 'Hide ', look: 'alow' }`;
  const { chat, model } = await openChat(browser, script, [calls('look')]);
  await chat.type();
  await chat.reaches('awaiting-approval');
  expect(offeredIn(model.requests[0])).toEqual(['look']);
});

test('suggestions may be a list as Python prints it', async () => {
  const attributes = `open suggestions="['Tents, small', &quot;What's new?&quot;]"`;
  const { chat } = await openChat(browser, '', [], { attributes });
  await expect.poll(() => chat.part('suggestion').allTextContents()).toEqual(['Tents, small', "What's new?"]);
});

test('a context() that never answers does not hold the message back for good', async () => {
  const { chat } = await openChat(browser, `chat.context = () => new Promise(() => {})`, ['Hi.']);
  await chat.send();
  expect(await chat.texts()).toEqual(['Hello', 'Hi.']);
});

test('messages that are set again during a write keep it on record', async () => {
  const { chat, model, page } = await openChat(browser, `tool('buy', untilAborted)`, [
    calls('buy'),
    'Unsure.',
  ]);
  await chat.type();
  await chat.part('approve').click();
  await expect.poll(chat.ran).toEqual(['buy']);
  await page.evaluate(`void (chat.messages = [...chat.messages, { role: 'assistant', content: 'A note.' }])`);
  await chat.send();
  expect(resultsIn(model)).toMatchObject([{ code: 'outcome_unknown' }]);
});

test.each([`chat.setAttribute('debug', 'false')`, `chat.debug = 'false'`])('%s is off', async (script) => {
  const { chat, model } = await openChat(
    browser,
    `tool('dump', undefined, { annotations: { debugging: true } }); ${script}`,
    ['Hi.'],
  );
  await chat.send();
  expect([await chat.part('inspector').count(), offeredIn(model.requests[0])]).toEqual([0, []]);
});

test('assigned messages have their ids at once, and keep them', async () => {
  const { chat, page } = await openChat(browser, '', ['Hi.'], { attributes: '' });
  const id = await page.evaluate(`chat.messages = [{ role: 'user', content: 'Early' }]; chat.messages[0].id`);
  await chat.send();
  expect([typeof id, await chat.read('chat.messages[0].id')]).toEqual(['string', id]);
});
