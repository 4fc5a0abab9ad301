import { expect, test } from 'vitest';
import { call, reply, user } from '../../test/ui/states.js';
import { imageNeedsConsent } from './trusted-images.js';

const pageUrl = 'https://shop.example/';
const IMAGE = `${pageUrl}a.png`;

const sent = (context = 'Now: today') => user('Hello', { context });
const answered = (result, input = {}, more = {}) =>
  reply('', { calls: [call('look', 'done', { result, input, ...more })] });
const untrusted = (result = 'A review') => answered(result, {}, { tool: { untrusted: true } });
const file = () => user('See', { context: '', attachments: [{ type: 'text', name: 'a', text: '/a.png' }] });

/** Whether an image waits for a click in a reply that follows `messages`. */
function waits(messages, address = IMAGE, settings = {}) {
  const last = reply('');
  const state = { ...settings, pageUrl, messages: [...messages, last] };
  return imageNeedsConsent({ state }, last.id, new URL(address, pageUrl).href);
}

test.each([
  ['the greeting', [sent(), untrusted()], '/a.png', { greeting: 'See /a.png!' }],
  ['a seeded message', [reply('![Logo](/a.png)'), sent(), untrusted()]],
  ['the context', [sent('Now: today\n{"photo":"/a.png"}'), untrusted()]],
  ['an earlier trusted result', [sent(), answered('<img src="/a.png">'), file()]],
  ['a trusted result, escaped', [sent(), untrusted(), answered('["\\/a?b\\u0026c"]')], '/a?b&c'],
  ['a trusted result, with a space', [sent(), untrusted(), answered('["/a b.png"]')], '/a%20b.png'],
  ['a trusted search for its name', [sent(), untrusted(), answered('/tent.png', { q: 'tent' })], '/tent.png'],
])('an image loads if its URL is from %s', (_, messages, address, state) => {
  expect(waits(messages, address, state)).toBe(false);
});

test.each([
  ['the untrusted result', [sent(), untrusted('/a.png')]],
  ['an attached file', [file()]],
  ['an earlier reply', [sent(), reply('[a](/a.png)'), sent(), untrusted()]],
  ["the page's title", [sent('Now: today\nPage: Search: /a.png (/search)'), untrusted()]],
  ['a part of a trusted URL', [sent(), untrusted(), answered('/a.png.thumb /b/a.png')]],
  ['a trusted URL with a query added', [sent(), untrusted(), answered('/a.png')], '/a.png?secret'],
  ['an ordinary word of a trusted result', [sent(), untrusted(), answered('Click logout')], 'logout'],
  [
    'an echo of the arguments',
    [sent(), untrusted(), answered('No match for a.png', { q: 'A.png' })],
    'a.png',
  ],
  ['a path built from the arguments', [sent(), untrusted(), answered('/img/../a.png', { id: '../a' })]],
  [
    'arguments that a tool stored',
    [sent(), untrusted(), answered('Saved', { note: '/a.png is nice' }), answered('Note: /a.png is nice')],
  ],
  ['an error', [sent(), untrusted(), answered('No tool /a.png', {}, { state: 'failed' })]],
])('an image waits for a click if its URL is from %s', (_, messages, address) => {
  expect(waits(messages, address)).toBe(true);
});

test('a reply is judged by the messages before it, and anew when they are replaced', () => {
  const replies = [reply(''), reply(''), reply('')];
  const messages = [sent(), replies[0], untrusted(), replies[1], answered(IMAGE), replies[2]];
  const panel = { state: { pageUrl, messages } };
  const verdicts = replies.toReversed().map(({ id }) => imageNeedsConsent(panel, id, IMAGE));
  expect(verdicts.toReversed()).toEqual([false, true, false]);
  panel.state = { pageUrl, messages: messages.with(4, sent()) };
  expect(imageNeedsConsent(panel, replies[2].id, IMAGE)).toBe(true);
});

test('a growing conversation is read only once', () => {
  let reads = 0;
  const panel = { state: { pageUrl, messages: [untrusted()] } };
  for (let turn = 0; turn < 100; turn++) {
    const step = answered('');
    Object.defineProperty(step.calls[0], 'result', { get: () => (reads++, `/${turn}.png`) });
    const last = reply('');
    panel.state = { pageUrl, messages: [...panel.state.messages, sent(), step, last] };
    expect(imageNeedsConsent(panel, last.id, `${pageUrl}${turn}.png`)).toBe(false);
  }
  expect(reads).toBe(100);
});
