import { describe, expect, test } from 'vitest';
import { RUNTIMES, useChromium } from '../support/chromium.js';
import { resultsIn } from '../support/chat.js';
import { ask, call, useDemo } from './support.js';

const start = useDemo();

describe.each(RUNTIMES)('with real clicks and keys (%s)', (runtime) => {
  const browser = useChromium(runtime);

  test('the framed assistant asks, fills the shop’s cart, and its cards move the shop’s page', async () => {
    const { origins } = await start(
      call('search_products', { query: 'flask' }),
      call('add_to_cart', { product: 'tarn' }),
      'Added.',
    );
    const page = await browser.newPage();
    await page.goto(`${origins.shop}/framed-assistant`);
    const chat = page.frameLocator('webmcp-chat iframe');
    await ask(page, 'Add a flask', chat);
    await chat.locator('[part~=approve]').click();
    await chat.locator('[part~=assistant]', { hasText: 'Added.' }).waitFor();
    expect(await page.locator('#cart-count').innerText()).toBe('1');
    await chat.getByRole('link', { name: 'Tarn Flask' }).click();
    await page.waitForURL(`${origins.shop}/product?id=tarn`);
  });

  test('a slow delivery quote can be cancelled', async () => {
    const { origins, model } = await start(
      call('get_delivery_quote', { country: 'Norway' }),
      'No quote, then.',
    );
    const page = await browser.newPage();
    await page.goto(`${origins.shop}/product?id=tarn`);
    await page.getByRole('button', { name: 'Add to cart' }).click();
    // The carrier never answers, however slow this computer is.
    await page.addInitScript(() => {
      const setTimeout = window.setTimeout.bind(window);
      window.setTimeout = (run, delay) => setTimeout(run, delay === 4000 ? 60_000 : delay);
    });
    await page.goto(`${origins.shop}/checkout`);
    await ask(page, 'How long to Norway?');
    await page.locator('[part~=cancel]').click();
    await page.locator('[part~=assistant]', { hasText: 'No quote, then.' }).waitFor();
    expect(resultsIn(model)).toMatchObject([{ code: 'cancelled' }]);
  });
});
