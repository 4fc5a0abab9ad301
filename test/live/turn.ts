import { randomInt } from 'node:crypto';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { expect } from 'vitest';
import { createChatHandler } from '../../src/server/index.js';
import { chatRoute } from '../protocols/backends.js';
import type { useChromium } from '../support/chromium.js';
import { html } from '../support/site.js';

const page = (locker: string, attributes: string) =>
  html(`<webmcp-chat ${attributes} open></webmcp-chat>
  <script type="module">
    window.reserved = [];
    const taking = (name, schema) => ({ type: 'object', properties: { [name]: schema }, required: [name] });
    document.modelContext.registerTool({
      name: 'find_locker',
      description: 'Find a free luggage locker, and get its id. Call this first.',
      inputSchema: taking('size', { type: 'string', enum: ['small', 'large'] }),
      annotations: { readOnlyHint: true },
      execute: ({ size }) => ({ lockers: [{ id: '${locker}', size }] }),
    });
    document.modelContext.registerTool({
      name: 'reserve_locker',
      description: 'Reserve a locker that find_locker has found.',
      inputSchema: taking('id', { type: 'string', description: 'An id from find_locker' }),
      execute(input) {
        reserved.push(input);
        return { reserved: true };
      },
    });
  </script>`);

/** Typed requests go through the relay to `upstream`, which must carry a random id from one tool to the next. */
export async function expectToolTurn(
  browser: ReturnType<typeof useChromium>,
  { baseURL, model, apiKey, api }: { baseURL: string; model: string; apiKey?: string; api?: 'messages' },
) {
  const usages = [];
  const relay = createChatHandler({ baseURL, model, apiKey, api, onUsage: (usage) => usages.push(usage) });
  await expectLockerTurn(browser, model, 'endpoint="/api/chat"', {
    '/api/chat/chat/completions': (request) => relay(request, { address: '127.0.0.1' }),
  });
  for (const usage of usages) expect(usage).toMatchObject({ outcome: 'completed', estimated: false });
  return usages;
}

/** The same turn through the manual's AI SDK route. */
export async function expectAiSdkTurn(browser: ReturnType<typeof useChromium>, { baseURL, model, apiKey }) {
  const route = chatRoute(createOpenAICompatible({ name: 'live', baseURL, apiKey })(model), {});
  await expectLockerTurn(browser, model, 'protocol="ai-sdk" endpoint="/api/agent"', { '/api/agent': route });
}

async function expectLockerTurn(
  browser: ReturnType<typeof useChromium>,
  model: string,
  attributes: string,
  routes,
) {
  const locker = `L${randomInt(100, 1000)}`;
  const { page: tab } = await browser.open({ pages: { '/': page(locker, attributes), ...routes } });
  const chat = tab.locator('webmcp-chat');
  const read = () => chat.evaluate(({ status, messages }) => ({ status, messages }));
  async function reaches(wanted: string) {
    const isWaiting = ({ status, messages }) =>
      messages.length > 0 && !['streaming', 'running'].includes(status);
    await expect
      .poll(async () => isWaiting(await read()), { timeout: 15 * 60_000, interval: 1000 })
      .toBe(true);
    const { status, messages } = await read();
    expect(status, JSON.stringify(messages)).toBe(wanted);
  }

  async function say(text: string) {
    await chat.locator('[part~=input]').fill(text);
    await tab.keyboard.press('Enter');
  }

  // In two messages, since a small model that gets both at once guesses the id.
  await say('Which large locker is free?');
  await reaches('idle');
  await say('Reserve it.');
  await reaches('awaiting-approval');
  expect(await tab.evaluate('reserved')).toEqual([]);

  await chat.locator('[part~=approve]').click();
  await expect.poll(() => tab.evaluate('reserved'), { timeout: 20_000 }).toEqual([{ id: locker }]);
  await reaches('idle');
  const answer = await chat.locator('[part~=message][part~=assistant]').last().innerText();
  console.log(`${model}: ${(await read()).messages.at(-1).content}`);
  expect(answer).toMatch(/reserv/i);
}
