import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { liveText, scriptedModel } from '../../src/testing/index.js';
import { useChromium } from '../support/chromium.js';
import { html } from '../support/site.js';

const browser = useChromium();

const shop = (endpoint = '/api/chat') =>
  html(`<webmcp-chat endpoint="${endpoint}" approval="consequential" open></webmcp-chat>
    <script type="module">
      window.chat = document.querySelector('webmcp-chat');
      window.orders = 0;
      document.modelContext.registerTool({
        name: 'order',
        description: 'Places an order.',
        inputSchema: { properties: { 'item name': { type: 'string' } } },
        execute: (input) => ({ number: ++orders, ...input }),
      });
    </script>`);

const ORDER = { calls: [{ name: 'order', arguments: { item_name: 'mug' } }] };
const failing = (status: number, headers = {}) =>
  Response.json({ error: { message: `Status ${status}.` } }, { status, headers });

const open = (steps, pages = {}) =>
  browser.open({ pages: { '/': shop(), ...pages }, model: scriptedModel(steps) });
const part = (page: Page, name: string) => page.locator(`[part~="${name}"]`);
const shown = (page: Page, text: string) => part(page, 'log').getByText(text).first().waitFor();
const status = (page: Page) => page.evaluate('chat.status');

async function type(page: Page, text: string) {
  await part(page, 'input').fill(text);
  await part(page, 'input').press('Enter');
}

test('headers are read afresh for each request and each retry', async () => {
  const { page, model } = await open(['One.', failing(503), ORDER, 'Two.']);
  await page.evaluate(`chat.headers = { 'X-Token': 'first' }; chat.send('Hi')`);
  await page.evaluate(
    `let count = 0; chat.headers = async () => ({ 'X-Token': 'fresh ' + ++count }); chat.send('Order')`,
  );
  expect(model.headers.map((headers) => headers.get('x-token'))).toEqual([
    'first',
    'fresh 1',
    'fresh 2',
    'fresh 3',
  ]);
});

test('a thought signature goes back, also after a reload', async () => {
  const signed = { reasoning: 'Order it.', calls: [{ ...ORDER.calls[0], signature: 'c2ln' }] };
  const { page, model } = await open([signed, 'Ordered.', 'Welcome back.']);
  await type(page, 'A mug');
  await shown(page, 'Ordered.');
  await expect.poll(() => status(page)).toBe('idle');
  await page.reload();
  await type(page, 'Again');
  await shown(page, 'Welcome back.');

  for (const { messages } of model.requests.slice(1))
    expect(messages.slice(2, 4)).toMatchObject([
      {
        reasoning_content: 'Order it.',
        tool_calls: [{ extra_content: { google: { thought_signature: 'c2ln' } } }],
      },
      { content: '{"number":1,"item name":"mug"}' },
    ]);
});

test('a wait for a retry is shown, and Stop ends it', async () => {
  const { page, model } = await open([failing(429, { 'retry-after': '50' }), 'Here now.']);
  await type(page, 'Hi');
  await expect.poll(() => part(page, 'waiting').textContent()).toMatch(/Trying again in \d\d s/);
  await part(page, 'stop').click();
  await part(page, 'waiting').waitFor({ state: 'detached' });
  expect([await status(page), model.requests.length]).toEqual(['idle', 1]);
  await type(page, 'Hello?');
  await shown(page, 'Here now.');
});

test('a message sent offline is answered when the network is back', async () => {
  const { page, model } = await open(['Back online.']);
  await part(page, 'input').waitFor();
  await page.context().setOffline(true);
  await type(page, 'Hi');
  await expect.poll(() => part(page, 'waiting').textContent()).toContain('offline');
  await page.context().setOffline(false);
  await shown(page, 'Back online.');
  expect(model.requests).toHaveLength(1);
});

test('neither an automatic retry nor Retry repeats a tool', async () => {
  const { page, model } = await open([ORDER, failing(503), { text: 'Ord', finish: null }, 'Ordered.']);
  await type(page, 'A mug');
  await part(page, 'error').waitFor();
  await shown(page, 'A mug');
  await part(page, 'retry').click();
  await shown(page, 'Ordered.');
  expect(await page.evaluate('orders')).toBe(1);
  expect(model.requests[3]).toEqual(model.requests[1]);
});

test('a call in a reply that was cut off never runs', async () => {
  const { page } = await open([{ ...ORDER, finish: 'length' }, 'Sorry.']);
  await page.evaluate(`chat.send('A mug')`);
  expect(await status(page)).toBe('error');
  await page.evaluate(`chat.send('Never mind')`);
  expect([await status(page), await page.evaluate('orders')]).toEqual(['idle', 0]);
});

test('Stop hangs up on the model', async () => {
  const { page, model } = await open([{ text: liveText('Once upon a time') }]);
  await type(page, 'A story');
  await shown(page, 'Once upon a time');
  await part(page, 'stop').click();
  await expect.poll(() => model.hangUps).toHaveLength(1);
});

test('an endpoint that answers with a page says what to set', async () => {
  const { page } = await open([], { '/': shop('/wrong/'), '/wrong/chat/completions': '<h1>Shop</h1>' });
  const logged = page.waitForEvent('console', (line) => line.text().startsWith('webmcp-chat:'));
  await type(page, 'Hi');
  expect((await logged).text()).toMatch(/\/wrong\/chat\/completions.*Set endpoint/);
  expect(await part(page, 'error').innerText()).toMatch(/^The assistant is not set up.\s+Retry$/);
});
