import { expect, test } from 'vitest';
import { LIMITS } from '../../src/agent/limits.js';
import { useStage } from './stage.js';

const open = useStage();
const TEXT = 'name;price\r\nCafé ก;1,50\r\n';
const file = (name, buffer, mimeType = 'text/csv') => ({ name, buffer: Buffer.from(buffer), mimeType });
const choose = (page, ...files) => page.locator('input[type=file]').setInputFiles(files);

test('text files read the same in UTF-8, with a byte-order mark, and in UTF-16', async () => {
  const { page, part, sent } = await open();
  const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');
  await choose(
    page,
    file('a', TEXT),
    file('b', `\uFEFF${TEXT}`, 'application/vnd.ms-excel'),
    file('c', utf16()),
    file('d', utf16().swap16()),
  );
  // Enter while the files are still being read waits for them.
  await part('input').press('Enter');
  await expect
    .poll(sent)
    .toEqual([['send', '', ['a', 'b', 'c', 'd'].map((name) => ({ type: 'text', name, text: TEXT }))]]);
});

test.each([
  ['a legacy encoding', file('old.csv', Buffer.from('Café;1', 'latin1')), /old\.csv.*Save it as .*UTF-8/],
  ['UTF-16 with no mark', file('wide.txt', Buffer.from('abc', 'utf16le')), /wide\.txt.*UTF-8/],
  ['a workbook', file('book.xlsx', 'PK\x03\x04\0\0'), /book\.xlsx is not an image, a PDF or UTF-8 text/],
  ['an empty file', file('none.txt', ''), /none\.txt is empty/],
  ['a long file', file('long.txt', 'ก'.repeat(LIMITS.attachedText * 2)), /long\.txt is too long.*200,000/],
  ['a broken image', file('x.png', 'nope', 'image/png'), /x\.png could not be read/],
])('%s is refused by name, and the draft and other files stay', async (_, bad, message) => {
  const { page, part } = await open({ draft: { text: 'Look', files: [] } });
  await choose(page, bad, file('good.csv', TEXT));
  expect(await part('warning').innerText()).toMatch(message);
  expect((await part('attachment').innerText()).trim()).toBe('good.csv');
  expect(await part('input').inputValue()).toBe('Look');
});

test('text files share one limit', async () => {
  const { page, part } = await open();
  await choose(page, file('a.txt', 'a'.repeat(150_000)), file('b.txt', 'b'.repeat(150_000)));
  expect(await part('warning').innerText()).toMatch(/b\.txt is too long.*50,000/);
});

test('files of a queued message that is taken back are never lost to the limit', async () => {
  const attachments = Array(3).fill({ type: 'text', name: 'old.txt', text: 'a' });
  const { page, part, sent } = await open({
    queue: [{ id: 'q', role: 'user', content: 'Why?', attachments }],
  });
  await choose(page, ...['a', 'b', 'c'].map((name) => file(name, TEXT)));
  await part('remove-attachment').nth(2).waitFor();
  await part('unqueue').click();
  await part('send').click();
  expect(await part('warning').innerText()).toContain('up to 5 files');
  expect([await part('input').inputValue(), await sent()]).toEqual(['Why?', [['unqueue', 'q']]]);
});

test('a queued message that is taken back during an edit survives Escape', async () => {
  const [sent, queued] = ['Sent', 'Queued'].map((content) => ({ id: content, role: 'user', content }));
  const { part } = await open({ messages: [sent], queue: [queued] });
  await part('edit').click({ force: true });
  await part('unqueue').click();
  await part('input').dispatchEvent('keydown', { key: 'Escape' });
  expect(await part('input').inputValue()).toBe('Queued');
});

test("an edit has the message's files and takes new ones, and the draft's come back afterwards", async () => {
  const attachments = ['keep.txt', 'drop.txt'].map((name) => ({ type: 'text', name, text: TEXT }));
  const { page, part, sent } = await open({
    messages: [{ id: 'm', role: 'user', content: 'Compare', attachments }],
  });
  const composed = () => part('composer').locator('bdi').allTextContents();
  await choose(page, file('draft.txt', TEXT));
  await expect.poll(composed).toEqual(['draft.txt']);
  await part('edit').click({ force: true });
  await part('remove-attachment').last().click();
  await choose(page, file('new.txt', TEXT));
  await expect.poll(composed).toEqual(['keep.txt', 'new.txt']);
  await part('send').click();
  expect(await sent()).toEqual([
    ['edit', 'm', 'Compare', [attachments[0], { ...attachments[0], name: 'new.txt' }]],
  ]);
  expect(await composed()).toEqual(['draft.txt']);
});

test('files past the limit are refused, and one can be removed', async () => {
  const { page, part } = await open();
  await choose(page, ...Array.from({ length: 7 }, (_, n) => file(`${n}.txt`, 'a')));
  expect(await part('warning').innerText()).toContain('up to 5 files');
  await part('remove-attachment').first().click();
  expect(await part('attachment').count()).toBe(4);
});

test.each(['paste', 'drop'])('a large image given by %s is scaled down before it is sent', async (how) => {
  const { page, part, sent } = await open();
  await part('input').evaluate(async (input, type) => {
    const canvas = new OffscreenCanvas(2000, 1500);
    const noise = new ImageData(2000, 1500);
    for (let at = 0, seed = 1; at < noise.data.length; at++)
      noise.data[at] = ((seed = (seed * 48271) % 2147483647) >> 8) & 255;
    canvas.getContext('2d').putImageData(noise, 0, 0);
    const data = new DataTransfer();
    data.items.add(new File([await canvas.convertToBlob()], 'photo.png', { type: 'image/png' }));
    const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.addEventListener(type, () => (window.pageGotIt = true));
    input.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, init) : new DragEvent(type, init));
  }, how);
  await part('attachment').waitFor();
  await part('send').click();
  const [[, , [image]]] = await sent();
  expect(await page.evaluate('window.pageGotIt')).toBeUndefined();
  expect(image.url).toMatch(/^data:image\/jpeg;base64,/);
  expect(image.url.length).toBeLessThanOrEqual(300_000);
  expect(image.url.length).toBeGreaterThan(100_000);
});

test('a message past the limit is refused and kept', async () => {
  const text = 'word '.repeat(LIMITS.message / 5 + 1);
  const { part, sent } = await open({ draft: { text: text, files: [] } });
  await part('send').click();
  expect(await part('warning').innerText()).toContain('100,000');
  expect(await part('input').inputValue()).toBe(text);
  expect(await sent()).toEqual([]);
});

test('a right-to-left PDF that a browser printed reads in the order it was written', async () => {
  const lines = ['سلام، کفش Ridge Runner به قیمت 129.50 دلار', 'שלום עולם 42', 'Total: 19 EUR'];
  const { page, part, sent } = await open();
  const printed = await page.context().newPage();
  await printed.setContent(lines.map((line) => `<p dir="auto">${line}</p>`).join(''));
  const pdf = await printed.pdf();
  await printed.close();
  await choose(page, file('a.pdf', pdf, 'application/pdf'));
  await part('attachment').waitFor();
  await part('send').click();
  const [[, , [{ text }]]] = await sent();
  expect(text.split('\n')).toEqual(['[Page 1]', ...lines]);
});
