import { expect, test } from 'vitest';
import { useStage } from './stage.js';
import { busy, call, reply, STATES } from './states.js';
import { PHONE } from './widget.js';

const open = useStage();
const withCalls = (status, ...calls) => ({ ...busy(status), messages: [reply('', { calls })] });
const asking = (input, more = {}) =>
  call('pay', 'awaiting-approval', { reason: 'write', canAlways: true, input, ...more });

test('finished calls fold into a line, and the others stay in sight with their state in words', async () => {
  const { part, sent } = await open(STATES.calls.state);
  await part('tool-run').waitFor();
  const shown = async () =>
    (await part('tool-call').filter({ visible: true }).allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' '),
    );
  expect(await shown()).toEqual([
    'Check stock Failed',
    'Clear cart Declined',
    'Place order Outcome unknown This may have happened. Check before trying again.',
    'Quote delivery Running… Cancel',
    'View cart Waiting Cancel',
  ]);
  await part('tool-run').click();
  expect((await shown()).slice(0, 2)).toEqual(['Search products Finished', 'Get product Finished']);
  await part('cancel').last().click();
  expect(await sent()).toEqual([['cancel', STATES.calls.state.messages[0].calls.at(-1).id]]);
});

test('a run folds across the steps of a turn', async () => {
  const { part } = await open({
    messages: ['a', 'b', 'c'].map((name) => reply('', { calls: [call(name, 'done')] })),
  });
  expect(await part('tool-run').innerText()).toContain('3 steps');
});

test('only neighbours fold, so the order holds, and a consequential call never does', async () => {
  const order = call('order', 'done', { tool: { consequential: true } });
  const [a, ...rest] = ['a', 'b', 'c', 'd'].map((name) => call(name, 'done'));
  const { part } = await open(withCalls('streaming', a, order, ...rest));
  await part('tool-run').waitFor();
  expect((await part('log').innerText()).replace(/\s+/g, ' ').trim()).toBe(
    'A Finished Order Finished 3 steps B · C · D',
  );
});

test('an approval shows every argument whole, however long, deep or empty', async () => {
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`field${n}`, `value${n}.`]));
  const deep = [[[[[[[[{ to: 'deep\u200Bend' }]]]]]]]];
  const input = { ...many, note: `${'x'.repeat(3000)}TAIL`, deep, blank: '', none: null, list: [] };
  const { part } = await open(withCalls('awaiting-approval', asking(input)));
  const text = await part('tool-call').innerText();
  for (const piece of [...Object.values(many), input.note, 'deepU+200Bend', '""', 'null', '[]'])
    expect(text).toContain(piece);
});

test('keys that are data, and long numbers, show as they were written', async () => {
  const done = call('track', 'done', { result: '{"parcel":9400111899223197428490,"note":"\\"1\\""}' });
  const input = { gift_note: 'Hi', sizes: { '9.5': 1, 'j.doe-x@mail.example': 2 } };
  const { page, part } = await open(withCalls('awaiting-approval', done, asking(input)));
  await part('tool-call').first().getByRole('button').click();
  expect(await page.locator('dt').allTextContents()).toEqual([
    'Parcel',
    'Note',
    'Gift note',
    'Sizes',
    '9.5',
    'j.doe-x@mail.example',
  ]);
  expect((await page.locator('.value').allTextContents()).slice(0, 2)).toEqual([
    '9400111899223197428490',
    '"1"',
  ]);
});

test('an approval names the origin and the reason, and spells out invisible characters', async () => {
  const tool = { title: 'سفارش\u200Cها ❤️\u2066', foreign: true, origin: 'https://pay.example' };
  const input = { 'to\u200D': 'a\u202Eb\u{E0041}\u3164\r' };
  const { page, part } = await open(
    withCalls('awaiting-approval', asking(input, { tool, reason: 'untrusted', canAlways: false })),
  );
  expect(await part('tool-call').innerText()).toMatch(/From https:\/\/pay\.example\s+.*untrusted content/);
  expect(await page.locator('mark').allTextContents()).toEqual([
    'U+2066',
    'U+200D',
    'U+202E',
    'U+E0041',
    'U+3164',
    'U+000D',
  ]);
  expect(await part('approve-always').count()).toBe(0);
});

test('invisible characters of ordinary writing are not marked, and those that hide data are', async () => {
  const ordinary = [
    'می\u200Cروم Nike\u200Cها',
    'क्\u200Dष',
    'ไป\u200Bมา',
    '❤️ 1️⃣ 👩🏽‍💻 🏳️‍🌈',
    '🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}',
    'a\r\nb',
  ];
  const hiding = ['pay\u200Cpal', '❤\uFE0F\uFE01', 'a\uFE0F', '🏴\u{E0061}', '12\u200F34'];
  const { page, part } = await open(withCalls('awaiting-approval', asking({ ordinary, hiding })));
  await part('approve').waitFor();
  expect(await page.locator('mark').allTextContents()).toEqual([
    'U+200C',
    'U+FE01',
    'U+FE0F',
    'U+E0061',
    'U+200F',
  ]);
});

test('a double click approves once', async () => {
  const waiting = asking({});
  const { part, sent } = await open(withCalls('awaiting-approval', waiting));
  await part('approve').dblclick();
  expect(await sent()).toEqual([['approve', waiting.id, false]]);
});

test('a huge result shows as a summary, and its raw data as a start that can be copied whole', async () => {
  const result = JSON.stringify({
    rows: Array.from({ length: 200_000 }, (_, n) => ({ id: n, name: 'row' })),
  });
  const { page, part } = await open(withCalls('streaming', call('list', 'done', { result })), {
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  const size = async () => (await part('tool-call').textContent()).length;
  expect(await size()).toBeLessThan(100);
  await part('tool-call').getByRole('button').click();
  expect(await size()).toBeLessThan(1000);
  await part('raw').click();
  expect(await size()).toBeLessThan(102_000);
  expect(await part('tool-call').textContent()).toContain(result.slice(0, 99_000));
  await part('tool-call').getByText('Only the start is shown').getByRole('button', { name: 'Copy' }).click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(async () => (await copied()) === `list({})\n\n${result}`).toBe(true);
});

test.each([
  ['a long key', JSON.stringify({ ['\u200B'.repeat(100_000)]: 1 }), 'U+200B'],
  ['deep nesting', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, '[[[['],
  ['a quote that never closes', `"${'word '.repeat(100_000)}`, '"word word'],
  ['null', 'null', 'null'],
])('the summary of a result with %s is short', async (_, result, start) => {
  const { part } = await open(withCalls('streaming', call('list', 'done', { result })));
  await part('tool-call').getByRole('button').click();
  const text = await part('tool-call').textContent();
  expect(text).toContain(start);
  expect(text.length).toBeLessThan(2000);
});

test('an approval with very many values shows them all as JSON, with invisible characters escaped', async () => {
  const input = { list: Array.from({ length: 20_000 }, (_, n) => n), to: 'a\u202Eb\u{E0041}' };
  const { part } = await open(withCalls('awaiting-approval', asking(input)));
  const json = await part('tool-call').locator('pre').textContent();
  expect(JSON.parse(json)).toEqual(input);
  expect(json).toContain(String.raw`a\u202eb\udb40\udc41`);
});

test('a renderer draws a finished call once, a string stays text, and one that throws leaves the standard card', async () => {
  const done = (name) => call(name, 'done', { result: '{"price":9}', input: { id: 'a' } });
  const calls = [done('card'), done('text'), done('broken'), done('toString'), call('card', 'failed')];
  const { page, part, show, sent, site } = await open(withCalls('streaming', ...calls));
  await page.evaluate(() => {
    window.draws = 0;
    const card = ({ result, input }) =>
      Object.assign(document.createElement('a'), {
        href: `/${input.id}`,
        textContent: `$${result.price} ${++draws}`,
      });
    window.show({ renderers: { card, text: () => '<b>plain</b>', broken: () => JSON.parse('') } });
  });
  await part('tool-result').first().waitFor();
  await show({ heading: 'Help' });
  expect(await part('tool-result').allTextContents()).toEqual(['$9 1', '<b>plain</b>']);
  expect(await part('tool-call').count()).toBe(5);
  await part('tool-result').getByRole('link').click();
  expect(await sent()).toEqual([['navigate', `${site.origin}/a`]]);
});

test('a form to submit lowers the phone sheet and says so, and the sheet comes back afterwards', async () => {
  const form = call('book', 'running', { tool: { form: 'manual' }, draft: true });
  const { part, show } = await open(withCalls('running', form), PHONE);
  const height = async () => (await part('panel').boundingBox()).height;
  expect(await height()).toBeLessThan(100);
  expect(await part('status').innerText()).toBe('Check the form and submit it.');
  await part('lower').tap();
  await part('cancel').waitFor();
  await part('lower').tap();
  await show(withCalls('streaming', { ...form, state: 'done', result: '' }));
  expect(await height()).toBe(640);
});
