import { describe, expect, test } from 'vitest';
import { ENGINES, useEngine } from '../support/engines.js';
import { resultsIn } from '../support/chat.js';
import { call, offered, useDemo } from './support.js';
import { visitorOf } from './visitor.js';

const start = useDemo();
const REPLY = '[part~=assistant]';

describe.each(ENGINES)('the shop’s assistant in $name', { timeout: 120_000 }, (engine) => {
  const open = useEngine(engine);

  async function visit(path, ...steps) {
    const { origins, model } = await start(...steps);
    const page = await open(origins.shop + path);
    await expect.poll(() => page.evaluate(() => document.readyState)).toBe('complete');
    const stored = (name) => page.evaluate((key) => JSON.parse(localStorage.getItem(key)), `shop.${name}`);
    return { page, model, origins, stored, ...visitorOf(page) };
  }

  test('finds trail shoes, adds my size and checks out, across three page loads', async () => {
    const sizeIn = ({ messages }) => /shoe size is (\d+)/.exec(JSON.stringify(messages))[1];
    const { page, model, stored, ask, click, fill, sees } = await visit(
      '/',
      call('search_products', { query: 'trail shoes' }),
      call('open_product', { product: 'ridgeline' }),
      (request) => call('add_to_cart', { product: 'ridgeline', size: sizeIn(request) }),
      call('place_order'),
      'Your order is on its way.',
    );
    await fill('#shoe-size', '44');
    await ask('Find trail shoes, add my size, and check out');

    await sees('#name', 'Ridgeline');
    await click('[part~=approve]');
    await sees('#total', '€133');
    await click('[part~=approve]');
    await sees('#confirm', 'size 44');
    expect(await stored('orders')).toBeNull();
    await click('#confirm [value=confirm]');

    await sees('#number', '1001');
    await sees(REPLY, 'Your order is on its way.');
    expect(await page.evaluate(() => location.pathname)).toBe('/order');
    expect(await stored('orders')).toMatchObject([{ items: ['1 × Ridgeline Trail Shoe, size 44'] }]);
    expect(resultsIn(model).slice(1)).toMatchObject([
      { opened: 'Ridgeline Trail Shoe' },
      { subtotal: '€129' },
      { orderNumber: '1001' },
    ]);
    // The same tools on every page, so that a prompt cache holds.
    for (const request of model.requests) expect(request.tools).toEqual(model.requests[0].tools);
  });

  test('draws product cards that lead to the product, where the chat goes on', async () => {
    const { ask, click, sees } = await visit(
      '/help',
      call('search_products', { query: 'tent' }),
      'One tent.',
    );
    await ask('Any tents?');
    await sees(REPLY, 'One tent.');
    await sees('.card[target]', '€299');
    await click('.card[target]');
    await sees('#name', 'Hollow Tent');
    await sees(REPLY, 'One tent.');
  });

  test('a form’s result is the next page’s JSON-LD', async () => {
    const { page, model, ask, sees } = await visit(
      '/',
      call('track_order', { number: '1001' }),
      'Being packed.',
    );
    const order = { number: '1001', items: ['1 × Tarn Flask'], country: 'Spain', total: 40 };
    await page.evaluate((order) => localStorage.setItem('shop.orders', JSON.stringify([order])), order);
    await ask('Where is order 1001?');
    await sees(REPLY, 'Being packed.');
    await sees('#number', '1001');
    expect(JSON.stringify(resultsIn(model))).toContain('OrderProcessing');
  });

  test('a drafted message waits for the visitor to send it', async () => {
    const draft = { topic: 'Repairs', message: 'My zip is stuck.' };
    const { page, model, ask, click, sees } = await visit('/help', call('contact_shop', draft), 'Done.');
    await ask('Write to the shop about my zip');
    const fields = () => Object.fromEntries(new FormData(document.querySelector('#contact')));
    await expect.poll(() => page.evaluate(fields)).toEqual(draft);
    expect(model.requests).toHaveLength(1);
    await click('#contact button');
    await sees(REPLY, 'Done.');
    expect(resultsIn(model)).toEqual([{ status: expect.stringContaining('Submitted') }]);
  });

  test('uses the cart of a frame on another origin', async () => {
    const { model, stored, ask, click, sees } = await visit(
      '/framed-cart',
      call('add_to_cart', { product: 'tarn' }),
      call('get_cart'),
      'Added.',
    );
    await ask('Add a flask');
    await click('[part~=approve]');
    // The frame's result was untrusted, so its next call asks too.
    await sees('.caution', 'untrusted');
    await click('[part~=approve]');
    await sees(REPLY, 'Added.');
    expect(resultsIn(model).at(-1)).toEqual({ cart: ['1 × Tarn Flask: €32'], subtotal: '€32' });
    expect(offered(model.requests.at(-1))).toContain('set_quantity');
    expect(await stored('cart')).toBeNull();
  });

  test('runs the shop’s tools from a frame on another origin', async () => {
    const { page, model, sees } = await visit(
      '/framed-assistant',
      call('search_products', { query: 'tent' }),
      'One tent.',
    );
    await page.evaluate(() => document.querySelector('webmcp-chat').send('Any tents?'));
    await sees('#found', '1 product');
    expect(resultsIn(model)).toMatchObject([{ products: [{ id: 'hollow' }] }]);
    expect(model.requests[0].messages.at(-1).content).toContain('shoe size is 42');
  });
});
