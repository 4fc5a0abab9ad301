import { expect, test } from 'vitest';
import { startRelay } from '../relay/kit.js';
import { calls, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { ask, delta, end, providerFor, say, sse } from '../support/provider.js';

const browser = useChromium();
const [A, B] = ['https://a.test/tea', 'https://www.b.test/cake'];
const cite = (url, title?) => ({ type: 'url_citation', url_citation: { url, title } });
const partsOf = async (fetch) =>
  (await ask(providerFor(fetch))).events.filter(({ type }) => type === 'part').map(({ part }) => part);

const listed = { citations: [A, 'javascript:alert(1)', B] };
const PERPLEXITY =
  sse(
    { ...say('Tea [1] '), ...listed },
    { ...say('and cake [3].'), ...listed, search_results: [{ url: A, title: '<b>Tea</b>' }] },
  ) + end();

test.each([
  [
    'annotations',
    sse(
      say('Tea'),
      delta({ annotations: [cite(A, 'Tea'), cite(A), { type: 'file' }, null, cite('/x'), cite(B, 7)] }),
    ) + end(),
    [{ url: A, title: 'Tea' }, { url: B }],
  ],
  [
    'annotations in a whole message',
    JSON.stringify({ choices: [{ message: { content: 'Tea', annotations: [cite(A, 'Tea')] } }] }),
    [{ url: A, title: 'Tea' }],
  ],
  [
    'citations and search_results',
    PERPLEXITY,
    [
      { url: A, title: '<b>Tea</b>', number: 1 },
      { url: B, number: 3 },
    ],
  ],
  [
    'fields of another shape',
    sse({ ...delta({ content: 'Tea', annotations: 'a' }), citations: {} }) + end(),
    [],
  ],
])('%s become sources', async (_, body, sources) => {
  const wanted = sources.map((source) => ({ type: 'source', untrusted: true, ...source }));
  expect(await partsOf(async () => new Response(body))).toEqual(wanted);
});

test.each([
  ['Chat Completions', { api: 'chat' }, PERPLEXITY, [A, B]],
  [
    'Responses',
    { provider: 'openai' },
    sse(
      { type: 'response.output_text.delta', item_id: 'msg_1', delta: 'Tea' },
      { type: 'response.output_text.annotation.added', annotation: { type: 'file_citation', file_id: 'f' } },
      {
        type: 'response.output_text.annotation.added',
        annotation: { type: 'url_citation', url: A, title: 'Tea' },
      },
      { type: 'response.completed', response: {} },
    ),
    [A],
  ],
])('citations of the %s API pass through the relay', async (_, options, stream, urls) => {
  const { handler } = await startRelay(options, stream);
  expect(
    (await partsOf((request) => handler(request, { address: '127.0.0.1' }))).map(({ url }) => url),
  ).toEqual(urls);
});

test('citations show with their numbers and hosts, survive a reload, and count as untrusted text', async () => {
  const { chat, page } = await openChat(
    browser,
    `tool('order')`,
    [new Response(PERPLEXITY), calls('order')],
    {
      attributes: 'open approval="consequential"',
    },
  );
  await chat.send();
  await page.reload();
  await expect
    .poll(() => chat.part('source').evaluateAll((links) => links.map((a) => [a.innerText, a.href, a.target])))
    .toEqual([
      ['1\n<b>Tea</b>\na.test', A, '_blank'],
      ['3\n/cake\nb.test', B, '_blank'],
    ]);
  await chat.type();
  await chat.shows('untrusted content');
  expect(await chat.ran()).toEqual([]);
});
