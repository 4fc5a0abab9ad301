// One easy turn through `npm start`, with the model that a fresh clone gets. `.ci/run` runs this file.
import { beforeAll, expect, test } from 'vitest';
import { products } from '../../demo/shop/data/catalog.js';
import { runDemo } from '../local-model/npm-start.js';
import { useChromium } from '../support/chromium.js';

const PATIENTLY = { timeout: 25 * 60_000, interval: 1000 };
const browser = useChromium();
let demo;

beforeAll(async () => {
  // Vitest's NODE_ENV would make `npm start` build for development.
  const { NODE_ENV: _, ...env } = process.env;
  demo = await runDemo(['npm', 'start'], { env: { ...env, OPENAI_API_KEY: '', OPENAI_BASE_URL: '' } });
  return () => demo.stop();
});

test('a real model looks a product up, and answers with its price', async ({ skip }) => {
  const product = products.find(({ name }) => /tent/i.test(name));
  const page = await browser.newPage();
  await page.goto(demo.shop);
  const chat = page.locator('webmcp-chat');
  await page.locator('[part~=launcher]').click();
  // Sent at once, as a visitor would, so on a first run it waits for the download.
  await page.locator('[part~=input]').fill('Search the shop for a tent. What does it cost?');
  await page.keyboard.press('Enter');

  const read = () => chat.evaluate(({ status, messages }) => ({ status, messages }));
  const hasEnded = ({ status, messages }) =>
    messages.length > 0 && !['streaming', 'running'].includes(status);
  await expect.poll(() => read().then(hasEnded, () => false), PATIENTLY).toBe(true);

  const { code, reason } = await demo.status();
  if (code === 'refused') {
    const rule = '!'.repeat(80);
    console.error(`\n${rule}\nNO REAL MODEL WAS TESTED: the hub refused every model.\n${reason}\n${rule}\n`);
    skip('The hub refused every model.');
  }
  const { status, messages } = await read();
  const evidence = `${demo.output()}\n${JSON.stringify(messages, null, 2)}`;
  console.log(`${demo.output()}\n${messages.at(-1).content}`);
  expect(status, evidence).toBe('idle');
  // The price is nowhere in the prompt, so it came from a tool.
  expect(messages.at(-1).content, evidence).toContain(String(Math.floor(product.price)));
});
