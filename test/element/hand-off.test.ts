import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { calls, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const HAND_OFF = `tool('get_person', () => {
  chat.handedOff = true;
  void chat.addMessage({ role: 'assistant', author: 'Support', content: 'I have refunded it.' });
  return 'connected';
}, reads);
window.heard = [];
chat.addEventListener('webmcp-chat-message', ({ detail }) => heard.push(detail.message.content));`;

test('a person takes over in mid-turn, and the model later knows what was said', async () => {
  const { chat, page, model } = await openChat(browser, HAND_OFF, [calls('get_person'), 'Back again.']);
  await chat.send('Refund');
  await chat.send('Thanks');
  expect([model.requests.length, await chat.read('heard')]).toEqual([
    1,
    ['Refund', '', 'I have refunded it.', 'Thanks'],
  ]);

  const id = await chat.read('chat.conversationId');
  await page.reload();
  await chat.part('author').getByText('Support').waitFor();
  await chat.send('One more thing');
  expect([await chat.read('chat.conversationId'), resultsIn(model)]).toEqual([id, ['connected']]);
  expect(JSON.stringify(model.requests[1].messages)).toMatch(
    /Support, a person.*refunded it.*Thanks.*One more/,
  );
});

test('an added message marks a closed launcher, and a bad one is refused', async () => {
  const { chat, page } = await openChat(browser, '', [], { attributes: 'handed-off' });
  await page.evaluate(`chat.addMessage({ role: 'assistant', author: 'Support', content: 'Hello?' })`);
  await chat.part('unread').waitFor();
  await expect(page.evaluate(`chat.addMessage({ role: 'agent', content: 'Hi' })`)).rejects.toThrow('role');
  await page.reload();
  await chat.part('launcher').click();
  await chat.shows('Hello?');
  expect(await chat.part('regenerate').count()).toBe(0);
});

test("an approval that nobody answers does not hold a person's message back", async () => {
  const { chat, page } = await openChat(browser, `tool('buy')`, [calls('buy')]);
  await chat.type();
  await chat.reaches('awaiting-approval');
  await page.evaluate(
    `chat.handedOff = true; chat.addMessage({ role: 'assistant', author: 'Support', content: 'Hello?' })`,
  );
  await chat.shows('Hello?');
  expect([await chat.ran(), await chat.part('approve').count()]).toEqual([[], 0]);
});

test("the manual's recipe carries messages both ways over a WebSocket", async () => {
  const manual = readFileSync(new URL('../../docs/embedding.md', import.meta.url), 'utf8');
  const [, recipe] = manual.match(/## Hand over to a person.*?```ts\nimport 'webmcp-chat';(.*?)```/s);
  const { chat, page, model } = await openChat(browser, '', []);
  const received = [];
  await page.routeWebSocket('**/support', (desk) =>
    desk.onMessage((data) => {
      received.push(JSON.parse(String(data)));
      desk.send(JSON.stringify({ id: 'reply', text: 'I have refunded it.' }));
    }),
  );
  await page.reload();
  // The non-null assertion is the recipe's only TypeScript.
  await page.evaluate(`{ ${recipe.replace(')!;', ');')}; new Promise((open) => (desk.onopen = open)) }`);
  await chat.send('Refund');
  await chat.shows('I have refunded it.');
  expect(await chat.part('author').textContent()).toContain('Support');
  expect([received, model.requests]).toEqual([[[await chat.read('chat.conversationId'), 'Refund']], []]);
});
