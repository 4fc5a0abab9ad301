import { expect, test } from 'vitest';
import { calls, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';

const browser = useChromium();
const ASK = ['ask_visitor', { question: 'Which size?', choices: ['41', '<b>42</b>'] }] as [string, object];
const open = (steps) =>
  openChat(browser, `tool('buy')`, steps, {
    attributes: 'open builtin-tools="ask" approval="consequential"',
  });

test('a question costs no request, survives a page load, and a click answers it', async () => {
  const { chat, page, model } = await open([calls(ASK), 'Noted.']);
  await chat.send();
  await page.reload();
  await chat.shows('Which size?');
  await chat.part('choice').getByText('<b>42</b>').click();
  await chat.shows('Noted.');
  expect(model.requests[1].messages.slice(-2)).toMatchObject([
    { role: 'assistant', content: 'Which size?' },
    { role: 'user', content: expect.stringMatching(/<b>42<\/b>$/) },
  ]);
  expect([await chat.part('choice').count(), await chat.part('tool-call').count()]).toEqual([0, 0]);
});

test('typing answers it too, and a write that came with the question does not run', async () => {
  const { chat, model } = await open([calls(ASK, 'buy'), 'Noted.']);
  await chat.send();
  await chat.part('choice').first().waitFor();
  await chat.type('43 please');
  await chat.shows('Noted.');
  expect([await chat.ran(), resultsIn(model)[1].code, await chat.part('choice').count()]).toEqual([
    [],
    'skipped',
    0,
  ]);
});
