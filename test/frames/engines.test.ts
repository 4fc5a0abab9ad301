import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { calls, chatPage, resultsIn, TOOL_HELPER, toolPage } from '../support/chat.js';
import { ENGINES, OLDER_ENGINES, useEngine } from '../support/engines.js';
import { html, startSite } from '../support/site.js';

/** Plays the visitor, who allows each call, and notes why it asked. */
const VISITOR = `window.asked = [];
  chat.addEventListener('webmcp-chat-approval', ({ detail: { call } }) => asked.push(call.name + ':' + call.reason));
  setInterval(() => chat.shadowRoot.querySelector('[part~=approve]')?.click(), 100);`;

async function newSite() {
  const site = await startSite();
  onTestFinished(() => site.close());
  return site;
}

async function playTurn(page, toolCount: number) {
  await expect.poll(() => page.evaluate(() => window.chat?.tools.length)).toBe(toolCount);
  await page.evaluate(() => void chat.send('Hello'));
  await expect.poll(() => page.evaluate(() => chat.messages.at(-1)?.content).catch(String)).toBe('Done.');
}

describe.each(ENGINES)('$name', (engine) => {
  const open = useEngine(engine);

  test('a turn uses a tool from another origin', async () => {
    const [shop, cart] = [await newSite(), await newSite()];
    cart.pages['/'] = toolPage(`tool('add', ({ id }) => ({ added: id }), { exposedTo: ['${shop.origin}'] })`);
    shop.pages['/'] = chatPage(
      VISITOR,
      `open from-origins="${cart.origin}"`,
      `<iframe src="${cart.origin}" allow="tools"></iframe>`,
    );
    shop.model.add(calls(['add', { id: 'tent' }]), 'Done.');
    const page = await open(shop.origin);
    await playTurn(page, 1);
    expect([resultsIn(shop.model), await page.evaluate(() => asked)]).toEqual([
      [{ added: 'tent' }],
      ['add:write'],
    ]);
  });

  test("the assistant in an iframe carries a turn over the host's page load", async () => {
    const [host, assistant] = [await newSite(), await newSite()];
    assistant.pages['/'] = chatPage(VISITOR, `mode="inline" from-origins="${host.origin}"`);
    const hostPage = (script: string) =>
      html(`<webmcp-chat frame-src="${assistant.origin}/" open></webmcp-chat><script type="module">
        window.chat = document.querySelector('webmcp-chat'); const exposedTo = ['${assistant.origin}']; ${TOOL_HELPER} ${script}</script>`);
    host.pages['/'] = hostPage(`tool('go', () => ((location.href = '/next'), 'going'), { exposedTo })`);
    host.pages['/next'] = hostPage(`tool('there', () => 'here', { exposedTo })`);
    assistant.model.add(calls('go'), calls('there'), 'Done.');
    const page = await open(host.origin);
    await playTurn(page, 1);
    expect(await page.evaluate(() => runs().map((run) => run.name))).toEqual(['go', 'there']);
  });
});

const OTHER_POLYFILL = readFileSync(
  new URL('../../node_modules/@mcp-b/webmcp-polyfill/dist/index.iife.js', import.meta.url),
  'utf8',
);
const OTHER_RUNTIMES = [
  ...OLDER_ENGINES.map((engine) => ({ name: engine.name, engine, body: '' })),
  ...ENGINES.filter(({ name }) => name === 'chromium').map((engine) => ({
    name: '@mcp-b/webmcp-polyfill',
    engine,
    body: '<script src="/other.js"></script><script>WebMCPPolyfill.initializeWebMCPPolyfill()</script>',
  })),
];

describe.each(OTHER_RUNTIMES)('$name, which takes strings and drops hints', ({ engine, body }) => {
  const open = useEngine(engine);

  test('each tool runs once, no approval is skipped, and a tool that removes itself may have run', async () => {
    const site = await newSite();
    site.pages['/other.js'] = OTHER_POLYFILL;
    site.pages['/'] = chatPage(
      `${VISITOR} chat.toolPolicy = { pay: 'allow' };
      tool('read', ({ n }) => n * 2, { ...reads, inputSchema: { type: 'object', properties: { n: { type: 'number', default: 21 } } } });
      tool('pay', () => 'paid', { annotations: { consequentialHint: true } });
      tool('throws', () => { throw new Error('Failed to parse input'); });
      const remove = tool('once', async () => { remove(); await new Promise((resolve) => setTimeout(resolve, 50)); });`,
      'open approval="consequential"',
      body,
    );
    site.model.add(calls('read', 'pay', 'throws'), calls('once'), 'Held back.', 'Done.');
    const page = await open(site.origin);
    await playTurn(page, 4);
    expect(resultsIn(site.model).map((result) => result.code ?? result)).toEqual([
      '42',
      'paid',
      'execution_failed',
      'outcome_unknown',
    ]);
    expect(await page.evaluate(() => runs().map((run) => run.name))).toEqual([
      'read',
      'pay',
      'throws',
      'once',
    ]);
    expect(await page.evaluate(() => asked)).toEqual(
      ['pay', 'throws', 'once'].map((name) => `${name}:unknown-hints`),
    );
  });
});
