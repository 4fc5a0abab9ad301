import { expect, test } from 'vitest';
import { RATES } from '../../demo/shop/data/delivery.js';
import { rawResultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { ask, call, useDemo } from './support.js';

const start = useDemo();
const browser = useChromium();

test('the pages without tools are read and followed, and give the rates that the shop charges', async () => {
  const { origins, model } = await start(call('open_link', { link: 'Delivery' }), 'It costs €14.');
  const page = await browser.newPage();
  await page.goto(`${origins.shop}/returns`);
  await ask(page, 'What does delivery to Norway cost?');
  await page.locator('[part~=assistant]', { hasText: 'It costs €14.' }).waitFor();
  expect(model.requests[0].messages.at(-1).content).toContain('within 30 days');
  for (const [country, { price, days }] of Object.entries(RATES))
    expect(rawResultsIn(model)[0]).toContain(`${country} | €${price} | ${days} days`);
  expect(rawResultsIn(model)[0]).not.toContain('<untrusted');
});
