import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import sirv from 'sirv';
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { driveChat, offeredIn, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { sh, SOURCES, tool, writeFiles } from './programs.js';

const KEY = 'sk-package-test-4f9c2e71b8d3a605';
const browser = useChromium();

const REGISTER_TOOL = `document.modelContext.registerTool({
  name: 'add_to_cart',
  description: 'Adds a product to the cart.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  execute: ({ id }) => ({ cart: [(document.querySelector('output').value = id)] }),
});`;

const pageWith = (body: string) => `<!doctype html><meta charset="utf-8"><output></output>${body}`;
const chatTag = (endpoint: string) => `<webmcp-chat endpoint="${endpoint}"></webmcp-chat>`;

/** Serves a folder until the test ends, and gives its origin. */
async function serveFolder(folder: string, headers = {}) {
  const setHeaders = (response) => response.setHeaders(new Headers(headers));
  const server = createServer(sirv(folder, { dev: true, setHeaders }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The visitor asks, approves the call, and gets the answer. */
async function addMugToCart(page, origin: string, model) {
  model.add({ calls: [{ name: 'add_to_cart', arguments: { id: 'mug' } }] }, 'The **mug** is in your cart.');
  const chat = driveChat(page);
  await page.goto(origin);
  await chat.part('launcher').click();
  await chat.type('Add a mug');
  await chat.part('approve').click();
  await chat.shows('is in your cart.');
  expect(await chat.part('assistant').locator('strong').textContent()).toBe('mug');
  expect(await page.locator('output').textContent()).toBe('mug');
  expect(resultsIn(model)).toEqual([{ cart: ['mug'] }]);
  return chat;
}

describe.each(SOURCES)('installed from %s', (source) => {
  const project = inject('projects')[source];
  const publicFolder = join(project, 'public');

  beforeAll(() => sh('npx --no -- webmcp-chat copy public/webmcp-chat', project));

  /** Serves a folder as a site, with the installed relay for it, in front of the installed scripted model. */
  async function startSite(folder: string) {
    const testing = createRequire(join(project, 'package.json')).resolve('webmcp-chat/testing');
    const model = (await import(testing)).scriptedModel();
    const provider = await browser.newSite({ model });
    const origin = await serveFolder(folder);
    writeFiles(project, {
      '.env': `OPENAI_API_KEY=${KEY}
        OPENAI_MODEL=scripted
        OPENAI_BASE_URL=${provider.origin}/api/chat
        RELAY_ALLOWED_ORIGINS=${origin}`,
    });
    // The developer's own settings stay out. A process group lets the relay end together with npx.
    const relay = spawn('npx', ['--no', '--', 'webmcp-chat', 'serve', '--port', '0'], {
      cwd: project,
      env: { PATH: process.env.PATH },
      detached: true,
    });
    const closed = once(relay, 'close');
    onTestFinished(async () => {
      if (relay.exitCode === null) process.kill(-relay.pid!, 'SIGKILL');
      await closed;
    });
    let output = '';
    for (const stream of [relay.stdout, relay.stderr]) stream.on('data', (text) => (output += text));
    await expect.poll(() => output).toContain('listening on');
    return { origin, model, endpoint: /http:[^,]+/.exec(output)[0] };
  }

  /** The quick start: two tags, and the site's own tool. */
  async function quickStart(filesOrigin = '') {
    const site = await startSite(publicFolder);
    writeFiles(publicFolder, {
      'index.html': pageWith(`
        <script src="${filesOrigin}/webmcp-chat/embed.js"></script>
        ${chatTag(site.endpoint)}
        <script>${REGISTER_TOOL}</script>`),
    });
    return site;
  }

  test('a script tag runs a turn with a tool call', async () => {
    const { origin, model } = await quickStart();
    await addMugToCart(await browser.newPage(), origin, model);
  });

  test('both scripts and their chunks work from another origin', async () => {
    const files = await serveFolder(publicFolder, { 'access-control-allow-origin': '*' });
    const { origin, model, endpoint } = await startSite(join(project, 'elsewhere'));
    writeFiles(project, {
      'elsewhere/index.html': pageWith(`
        <script src="${files}/webmcp-chat/polyfill.js"></script>
        <script>${REGISTER_TOOL}</script>
        <form toolname="subscribe" tooldescription="Subscribes."><input name="email"></form>
        <script type="module" src="${files}/webmcp-chat/webmcp-chat.js"></script>
        ${chatTag(endpoint)}`),
    });
    await addMugToCart(await browser.newPage(), origin, model);
    expect(offeredIn(model.requests[0])).toEqual(['add_to_cart', 'subscribe']);
  });

  test('a bundler keeps the side effects of bare imports, and runs the same turn', async () => {
    const app = join(project, 'app');
    const { origin, model, endpoint } = await startSite(join(app, 'dist'));
    writeFiles(app, {
      'index.html': pageWith(`${chatTag(endpoint)}<script type="module" src="./chat.js"></script>`),
      'chat.js': `import 'webmcp-chat'; ${REGISTER_TOOL}`,
      'tools.html': pageWith('<script type="module" src="./tools.js"></script>'),
      'tools.js': `import 'webmcp-chat/polyfill'; ${REGISTER_TOOL}`,
      'vite.config.js': `export default { build: { rolldownOptions: { input: ['index.html', 'tools.html'] } } };`,
    });
    await sh(`${tool('vite')} build`, app);

    const page = await browser.newPage();
    await addMugToCart(page, origin, model);
    await page.goto(`${origin}/tools.html`);
    expect(await page.evaluate('document.modelContext.getTools().then(([tool]) => tool.name)')).toBe(
      'add_to_cart',
    );
    expect(await page.evaluate(`customElements.get('webmcp-chat')`)).toBeUndefined();
  });

  test("the provider's key is in nothing that the browser gets, even if the provider echoes it", async () => {
    const { origin, model, endpoint } = await quickStart();
    const page = await browser.newPage();
    const received: { url: string; status: number; text: string }[] = [];
    await page.context().route('**', async (route) => {
      const response = await route.fetch();
      const text = JSON.stringify(response.headersArray()) + (await response.text());
      received.push({ url: response.url(), status: response.status(), text });
      await route.fulfill({ response });
    });

    const chat = await addMugToCart(page, origin, model);
    const error = { message: `Incorrect API key provided: ${KEY}`, code: 'invalid_api_key' };
    model.add(Response.json({ error }, { status: 401, headers: { 'x-echo': KEY } }));
    await chat.type('And a plate');
    await chat.part('error').waitFor();
    await page.context().unrouteAll({ behavior: 'wait' });

    expect(new Headers(model.headers[0]).get('authorization')).toBe(`Bearer ${KEY}`);
    const replies = received.filter(({ url }) => url.startsWith(endpoint));
    expect(replies.map(({ status }) => status === 200)).toEqual([true, true, false]);
    expect(received.map(({ url }) => url)).toContain(`${origin}/webmcp-chat/embed.js`);
    expect(received.filter(({ text }) => text.includes(KEY))).toEqual([]);

    const served = readdirSync(publicFolder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    expect(served.filter((path) => readFileSync(path, 'utf8').includes(KEY))).toEqual([]);
  });
});
