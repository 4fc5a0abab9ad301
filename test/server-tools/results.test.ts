import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withMedia } from '../../src/shared/media.js';
import { readResult } from '../../src/sources/page/result.js';
import { calls, openChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { EVERYTHING_STDIO, openWithRelay } from './kit.js';

const browser = useChromium();
const imagesIn = ({ messages }) =>
  messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap((part) => part.image_url?.url ?? []);

/** For a page's script: a PNG of noise, which takes about 4.6 characters a pixel. */
const NOISE = `const noise = (side) => {
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const pixels = new ImageData(side, side);
  pixels.data.forEach((_, at) => (pixels.data[at] = at % 4 === 3 ? 255 : Math.random() * 256));
  canvas.getContext('2d').putImageData(pixels, 0, 0);
  return (window.made = canvas.toDataURL());
};`;
const ticket = (side) => `${NOISE} tool('ticket', () => ({ qr: noise(${side}), seat: 'F12' }), reads);`;
const TICKET = { qr: '[Attachment 1: image/png]', seat: 'F12' };
const widthOf = (chat) =>
  expect.poll(() => chat.part('result-image').evaluate((image) => image.naturalWidth));

describe('reading a result', () => {
  const DATA = 'QUJD/+'.repeat(100);

  test('every MCP content type becomes text, a file or a source', async () => {
    const content = [
      { type: 'text', text: 'Found.' },
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
      { type: 'audio', mimeType: 'audio/wav', data: 'BBBB' },
      { type: 'resource', resource: { uri: 'https://shop.test/terms', text: 'No returns.' } },
      { type: 'resource', resource: { uri: 'file:///t.pdf', mimeType: 'application/pdf', blob: 'CCCC' } },
      { type: 'resource_link', uri: 'https://shop.test/faq', name: 'faq', title: 'Questions' },
      { type: 'resource_link', uri: 'javascript:alert(1)', name: 'script' },
    ];
    const { text, parts } = await readResult(JSON.stringify({ content }));
    expect(text.split('\n')).toEqual([
      'Found.',
      '[Attachment 1: image/png]',
      '[Attachment 2: audio/wav]',
      'https://shop.test/terms',
      'No returns.',
      'file:///t.pdf',
      '[Attachment 3: application/pdf]',
      ...content.slice(5).map((link) => JSON.stringify(link)),
    ]);
    expect(parts).toMatchObject([
      { type: 'image', url: 'data:image/png;base64,AAAA' },
      { type: 'file', url: 'data:audio/wav;base64,BBBB' },
      { type: 'file', url: 'data:application/pdf;base64,CCCC' },
      { type: 'source', url: 'https://shop.test/terms' },
      { type: 'source', url: 'https://shop.test/faq', title: 'Questions' },
    ]);
  });

  test.each([
    ['escaped slashes', (json) => json.replaceAll('/', '\\/')],
    ['broken lines', (json) => json.replace(/[\w/+]{76}/g, '$&\\n')],
  ])('a data URL with %s is read whole', async (_, write) => {
    const url = `data:image/png;base64,${DATA}`;
    const { text, parts } = await readResult(write(JSON.stringify({ qr: url, seat: 'F12' })));
    expect([JSON.parse(text), parts[0].url]).toEqual([TICKET, url]);
  });

  test('JSON loses its data and nothing else, and a renderer gets it back', async () => {
    const urls = [`data:image/png;base64,${DATA}`, `data:image/svg+xml,<svg id="${DATA}"/>`];
    const inProse = fc.constantFrom(`See (${urls[0]}) now`, `${urls[0]}\nSeat F12`);
    const leaf = fc.oneof(fc.constantFrom(...urls), inProse, fc.jsonValue({ maxDepth: 2 }));
    const property = fc.asyncProperty(fc.array(fc.record({ value: leaf })), async (rows) => {
      const json = JSON.stringify({ rows });
      const { text, parts = [] } = await readResult(json);
      expect(text).not.toContain(DATA);
      expect(JSON.parse(text).rows).toHaveLength(rows.length);
      expect(withMedia(text, parts)).toBe(json);
    });
    await fc.assert(property, { seed: 15 });
  });

  test('files past the limits are left out, and their neighbours stay', async () => {
    const files = Array.from({ length: 101 }, (_, index) => `data:text/csv;base64,${DATA}${index}`);
    const huge = `data:image/png;base64,${'A'.repeat(10_000_000)}`;
    const { text, parts } = await readResult(JSON.stringify({ huge, files, seat: 'F12' }));
    expect([parts.length, text.match(/left out/g).length, JSON.parse(text).seat]).toEqual([100, 2, 'F12']);
  });
});

test('an image goes to the card and the model, and its neighbours stay', async () => {
  const script = `${ticket(120)} tool('look', () => 'seen', reads);`;
  const { chat, model } = await openChat(browser, script, [calls('ticket', 'look', 'look'), 'Seat F12.']);
  await chat.send();
  expect(resultsIn(model)).toEqual([TICKET, 'seen', 'seen']);
  expect(imagesIn(model.requests[1])).toEqual([await chat.read('made')]);
  await widthOf(chat).toBe(120);
  expect(await chat.part('result-image').isVisible()).toBe(true);
});

test('the model gets a smaller copy of a large image, and a page load keeps both', async () => {
  const { chat, model, page } = await openChat(browser, ticket(500), [calls('ticket'), 'Seat F12.', 'Yes.']);
  await chat.send();
  const [sent] = imagesIn(model.requests[1]);
  expect([sent.slice(0, 15), sent.length <= 300_000]).toEqual(['data:image/jpeg', true]);
  await page.reload();
  await widthOf(chat).toBe(500);
  await chat.send('Sure?');
  expect([resultsIn(model), imagesIn(model.requests[2])]).toEqual([[TICKET], [sent]]);
});

test('a model that cannot see still answers', async () => {
  const refusal = Response.json(
    { error: { message: 'messages[4].content must be a string' } },
    { status: 400 },
  );
  const { chat, model } = await openChat(browser, ticket(50), [calls('ticket'), refusal, 'Seat F12.']);
  await chat.send();
  await chat.shows('Seat F12.');
  expect(model.requests.map((request) => imagesIn(request).length)).toEqual([0, 1, 0]);
  expect(model.requests[2].messages.at(-1).content).toMatch(/"seat":"F12".*cannot see/s);
});

test("a site's own card gets the data URL, and takes the image's place", async () => {
  const script = `${ticket(50)} chat.renderers = { ticket: ({ result }) => 'Same: ' + (result.qr === made) };`;
  const { chat } = await openChat(browser, script, [calls('ticket'), 'Seat F12.']);
  await chat.send();
  await chat.shows('Same: true');
  expect(await chat.part('result-image').count()).toBe(0);
});

test('a file can be saved, but never as a program or a page', async () => {
  const script = `const file = (mimeType) => ({ type: 'resource', resource: { uri: 'a:b', mimeType, blob: 'SGk=' } });
    tool('files', () => ({ content: ['application/pdf', 'text/html'].map(file) }), reads);`;
  const { chat, page } = await openChat(browser, script, [calls('files'), 'Here.']);
  await chat.send();
  await expect.poll(() => chat.part('result-file').allInnerTexts()).toEqual(['Result.pdf', 'Result.bin']);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    chat.part('result-file').first().click(),
  ]);
  expect(download.suggestedFilename()).toBe('Result.pdf');
});

test("the reference MCP server's content arrives, and counts as untrusted", async () => {
  const tools = ['get-tiny-image', 'get-resource-links', 'get-resource-reference', 'get-structured-content'];
  const reply = calls(...tools.slice(0, 3), [tools[3], { location: 'Chicago' }]);
  const { chat, model } = await openWithRelay(
    browser,
    { mcpServers: { everything: { ...EVERYTHING_STDIO, tools } } },
    [reply, 'Done.'],
  );
  await chat.send();
  await widthOf(chat).toBeGreaterThan(0);
  expect(imagesIn(model.requests[1])).toHaveLength(1);
  expect(resultsIn(model)).toEqual([
    expect.stringContaining('[Attachment 1: image/png]'),
    expect.stringContaining('demo://resource/'),
    expect.stringContaining('plaintext resource'),
    expect.objectContaining({ temperature: expect.any(Number) }),
  ]);
  const results = model.requests[1].messages.filter(({ role }) => role === 'tool');
  expect(results.every(({ content }) => content.startsWith('<untrusted-'))).toBe(true);
});
