import { describe, expect, test } from 'vitest';
import { callTool, listTools } from '../../src/testing/index.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';
import { useDemo } from './support.js';

const start = useDemo();

describe.each(RUNTIMES)('the shop’s tools, called with no assistant (%s)', (runtime) => {
  const browser = useChromium(runtime);

  async function visit(path) {
    const [{ origins }, page] = await Promise.all([start(), browser.newPage()]);
    await page.goto(origins.shop + path);
    return { page, origins, run: (name, input?) => callTool(name, input, { page }) };
  }

  async function checkoutWithFlask() {
    const shop = await visit('/');
    await shop.run('add_to_cart', { product: 'flask' });
    await shop.page.goto(`${shop.origins.shop}/checkout`);
    return shop;
  }

  test('search applies its default, checks its enum and shows in the grid', async () => {
    const { page, run } = await visit('/');
    const ids = async (input) => (await run('search_products', input)).products.map(({ id }) => id);
    expect(await ids({})).toHaveLength(8);
    expect(await ids({ query: 'piano' })).toEqual([]);
    expect(await ids({ query: 'camping gear', sort: 'cheapest' })).toEqual(['glowworm', 'hollow']);
    expect(await ids({ query: 'Trail running shoes' })).toEqual(['ridgeline', 'scree']);
    expect(await page.locator('#products .card').count()).toBe(2);
    expect(await run('search_products', { sort: 'best' })).toMatchObject({
      availableSorts: ['featured', 'cheapest', 'priciest'],
    });
  });

  test('a search result has what a purchase needs', async () => {
    const { run } = await visit('/help');
    expect((await run('search_products', { query: 'raincoat' })).products).toMatchObject([
      { id: 'squall', price: '€159', sizes: 'S M L XL', Weight: '310 g' },
    ]);
    expect(await run('get_product_details', { product: 'tent' })).toMatchObject({ Weight: '1.7 kg' });
  });

  test('a failed lookup lists what exists', async () => {
    const { run } = await visit('/product?id=tarn');
    for (const product of ['piano', 'trail shoe', undefined])
      expect(await run('get_reviews', { product })).toEqual({
        error: expect.any(String),
        availableItems: expect.arrayContaining(['Ridgeline Trail Shoe, €129', 'Scree Trail Shoe, €149']),
      });
    expect((await run('get_reviews', { product: 'trail shoe' })).availableItems).toHaveLength(2);
    expect((await run('search_products', { query: 'piano' })).availableItems).toContain('Tarn Flask, €32');
  });

  test('the cart forgives spelling and refuses what it cannot hold', async () => {
    const { page, run } = await visit('/');
    const add = (product, size?, quantity?) => run('add_to_cart', { product, size, quantity });
    expect(await add(' Ridgeline trail SHOES', 42)).toMatchObject({
      added: '1 × Ridgeline Trail Shoe, size 42',
    });
    expect(await add('ridgeline', 'EU 42')).toMatchObject({ subtotal: '€258' });
    expect(await add('tarn', 42)).toMatchObject({ added: '1 × Tarn Flask' });
    expect(await add('sleeping bag')).toHaveProperty('error');
    expect(await add('squall', 42)).toMatchObject({ availableSizes: ['S', 'M', 'L', 'XL'] });
    for (const quantity of [0, -1, 1.5, 10])
      expect(await add('tarn', undefined, quantity)).toHaveProperty('error');
    expect(await page.locator('#cart-count').innerText()).toBe('3');
    expect(await add('jacket', 'Extra-large')).toMatchObject({ added: '1 × Squall Rain Jacket, size XL' });
  });

  test('a change finds the one line that is meant, or lists the cart', async () => {
    const { run } = await visit('/');
    for (const size of [42, 43]) await run('add_to_cart', { product: 'scree', size });
    for (const product of ['shoes', 'tent', ''])
      expect(await run('remove_from_cart', { product })).toMatchObject({
        error: expect.any(String),
        subtotal: '€298',
      });
    expect(await run('remove_from_cart', { product: 'shoes', size: 'EU 43' })).toMatchObject({
      removed: '1 × Scree Trail Shoe, size 43',
    });
    expect(await run('set_quantity', { product: 'shoes', quantity: 11 })).toHaveProperty('error');
    expect(await run('set_quantity', { product: 'shoes', quantity: 3 })).toMatchObject({
      cart: ['3 × Scree Trail Shoe, size 42: €447'],
    });
  });

  test('an empty cart cannot be ordered', async () => {
    const { run } = await visit('/checkout');
    expect(await run('place_order')).toEqual({ error: expect.stringContaining('empty') });
  });

  test('the site’s list says what the pages register', async () => {
    const { page, origins } = await visit('/');
    const listed = await (await fetch(`${origins.shop}/site-tools.json`)).json();
    const definition = ({ name, title, description, inputSchema, annotations = {} }) => ({
      name,
      title,
      description,
      inputSchema,
      hints: Object.keys(annotations)
        .filter((hint) => annotations[hint])
        .sort(),
    });
    const byName = (tools) => Object.fromEntries(tools.map((tool) => [tool.name, definition(tool)]));
    const registered = async () =>
      byName((await listTools({ page })).filter((tool) => !tool.annotations?.debugging));

    for (const path of new Set([...listed.map((tool) => tool.page), '/product?id=tarn', '/order'])) {
      await page.goto(origins.shop + path);
      await expect
        .poll(registered, { message: path })
        .toEqual(byName(listed.filter((tool) => ['/', path].includes(tool.page))));
    }
  });

  test('no order is placed unless the visitor confirms on the page', async () => {
    const { page, run } = await checkoutWithFlask();
    const declined = run('place_order');
    await page.getByRole('button', { name: 'Not yet' }).click();
    expect(await declined).toHaveProperty('error');

    await page.evaluate(async () => {
      const tool = (await document.modelContext.getTools()).find(({ name }) => name === 'place_order');
      window.ordering = new AbortController();
      document.modelContext.executeTool(tool, {}, { signal: window.ordering.signal }).catch(() => {});
    });
    await page.locator('#confirm').waitFor();
    await page.evaluate(() => window.ordering.abort());
    await page.locator('#confirm').waitFor({ state: 'hidden' });
    expect(await page.evaluate(() => localStorage.getItem('shop.orders'))).toBeNull();
  });
});
