import { expect, test } from 'vitest';
import { toolClient } from '../server-tools/kit.js';
import { driveChat, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { ask, call, offered, useDemo } from './support.js';

const browser = useChromium();
const start = useDemo();

test('one turn uses a server tool, an MCP tool and a page tool across page loads, and repeats no write', async () => {
  const { origins, model } = await start(
    call('reserve_product', { product: 'ridgeline' }),
    call('book_fitting', { day: 'Friday' }),
    call('save_visit', { note: 'R1, Friday at 10:00' }),
    call('get_fittings'),
    'See you on Friday.',
  );
  const relay = toolClient(`${origins.shop}/api/chat`);
  await relay.wholeList();
  const page = await browser.newPage();
  const chat = driveChat(page);
  const approval = (title) => chat.card('awaiting-approval').filter({ hasText: title });
  const approve = (title) => approval(title).locator('[part~=approve]').click();

  await page.goto(`${origins.shop}/server-tools`);
  await ask(page, 'Reserve the Ridgeline, book a fitting on Friday, and save my visit');
  await approve('Reserve in the store');
  await approval('Book a fitting').waitFor();
  await page.reload();
  await approve('Book a fitting');
  await approval('Save my visit').getByText('untrusted content').waitFor();
  await approve('Save my visit');
  await page.waitForURL('**/server-tools?saved=1');
  await chat.shows('See you on Friday.');

  expect(offered(model.requests[0])).toEqual([
    'book_fitting',
    'get_fittings',
    'reserve_product',
    'save_visit',
    'search_products',
  ]);
  const oneFitting = { fittings: ['Friday at 10:00'] };
  expect(resultsIn(model)).toMatchObject([{ reservation: 'R1' }, oneFitting, { saved: true }, oneFitting]);
  expect(await page.locator('#visit p').allInnerTexts()).toEqual(['R1, Friday at 10:00']);
  expect((await relay.call('reserve_product', { product: 'scree' })).text).toContain('"R2"');
});
