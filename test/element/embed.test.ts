import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { scriptedModel } from '../../src/testing/index.js';
import { calls, driveChat, offeredIn, resultsIn, TOOL_HELPER } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';
import { ENGINES, useEngine } from '../support/engines.js';
import { startSite } from '../support/site.js';

const EMBED = '<script src="/webmcp-chat/embed.js"></script>';
const TAG = '<webmcp-chat id="chat" endpoint="/api/chat" open></webmcp-chat>';
const page = (head, body = '') => `<!doctype html><html lang="en"><head>${head}</head><body>${TAG}${body}`;

describe.each(RUNTIMES)('embed.js (%s)', (runtime) => {
  const browser = useChromium(runtime);

  async function open(pages, steps) {
    const opened = await browser.open({ pages, model: scriptedModel(steps) });
    return { ...opened, chat: driveChat(opened.page) };
  }

  test('serves inline, deferred and module scripts, and sees what their tools return', async () => {
    const head = `${EMBED}<script>${TOOL_HELPER} tool('inline', () => ({ id: 1n }), reads)</script>
      <script defer src="/deferred.js"></script><script type="module">tool('module')</script>`;
    const { chat, model } = await open({ '/': page(head), '/deferred.js': `tool('deferred')` }, [
      calls('inline'),
      'Done.',
    ]);
    await chat.send();
    expect(offeredIn(model.requests[0])).toEqual(['deferred', 'inline', 'module']);
    expect(resultsIn(model)).toEqual([{ id: '1' }]);
  });

  test('serves scripts that were written for navigator.modelContext', async () => {
    const script = `const older = navigator.modelContext;
      const tool = (name) => ({ name, description: name, annotations: { readOnlyHint: true }, execute: () => name });
      window.registration = new AbortController();
      older.registerTool(tool('kept'));
      older.registerTool(tool('removed'));
      older.registerTool(tool('aborted'), registration);
      older.provideContext({ tools: [tool('first')] });`;
    const {
      chat,
      model,
      page: tab,
    } = await open({ '/': page(`${EMBED}<script>${script}</script>`) }, ['One.', calls('second'), 'Two.']);
    await chat.send();
    await tab.evaluate(
      `older.unregisterTool('removed'); registration.abort(); older.provideContext({ tools: [tool('second')] })`,
    );
    await chat.send();
    expect(model.requests.slice(0, 2).map(offeredIn)).toEqual([
      ['aborted', 'first', 'kept', 'removed'],
      ['kept', 'second'],
    ]);
    expect(resultsIn(model)).toEqual(['second']);
    await tab.evaluate('older.clearContext()');
    await expect.poll(() => chat.read('chat.tools.map((tool) => tool.name)')).toEqual(['kept']);
  });

  test('a shop that looks for WebMCP once, from a timer, has its tools on every page', async () => {
    // As on Shopify: the first page looks after parsing, and later ones at once, while the parser waits.
    const loader = `const look = () => setTimeout(() => {
        if (!(document.modelContext || navigator.modelContext)?.registerTool) return;
        import('/adapter.js').then(() => (localStorage.loaded = true));
      });
      localStorage.loaded ? look() : addEventListener('DOMContentLoaded', look);`;
    const shop = page(`${EMBED}<script>${TOOL_HELPER} ${loader}</script><script src="/theme.js"></script>`);
    const paths = ['/', '/tents', '/stoves', '/cart'];
    const {
      chat,
      model,
      site,
      page: tab,
    } = await open(
      {
        ...Object.fromEntries(paths.map((path) => [path, shop])),
        '/theme.js': () => new Promise((resolve) => setTimeout(resolve, 100, '')),
        '/adapter.js': `tool('get_cart', () => location.pathname, reads)`,
      },
      paths.flatMap(() => [calls('get_cart'), 'Done.']),
    );
    for (const path of paths) {
      if (path !== '/') await tab.goto(site.origin + path);
      await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
      await chat.send();
    }
    expect(resultsIn(model)).toEqual(paths);
  });
});

describe('embed.js', () => {
  const browser = useChromium();

  test('is all that loads while the panel is closed, and adds under 0.5 kB to the module', async () => {
    const { site, page: tab } = await browser.open({ pages: { '/': page(EMBED).replace(' open', '') } });
    await tab.locator('[part~=launcher]').waitFor();
    await tab.waitForLoadState('networkidle');
    expect(site.requested.filter((path) => path.endsWith('.js'))).toEqual(['/webmcp-chat/embed.js']);
    const size = (name) => gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length;
    expect(size('embed.js') - size('webmcp-chat.js')).toBeLessThan(500);
  });

  test('keeps the conversation of a user whom a late script names', async () => {
    const pages = {
      '/': page(EMBED, '<script src="/user.js"></script>'),
      '/user.js': () => new Promise((resolve) => setTimeout(resolve, 700, `chat.user = 'ada'`)),
    };
    const { page: tab } = await browser.open({ pages, model: scriptedModel(['Hi, Ada.']) });
    const chat = driveChat(tab);
    await chat.send();
    await tab.reload();
    await expect.poll(chat.texts).toEqual(['Hello', 'Hi, Ada.']);
  });

  test.each([
    ['and the chat uses them', '', ['look', 'pay']],
    ['and cannot be watched, so the chat has none', 'Object.freeze', []],
  ])('a runtime that only registers tools still gets them, %s', async (_, freeze, offered) => {
    const theirs = `window.theirs = []; document.modelContext = ${freeze}({ registerTool(tool) { theirs.push(tool.name) } })`;
    const tools = `${TOOL_HELPER} tool('look', () => 'seen', reads); tool('gone')(); tool('pay', undefined, { annotations: { consequentialHint: true } })`;
    const { page: tab, model } = await browser.open({
      pages: { '/': page(`<script>${theirs}</script>${EMBED}<script>${tools}</script>`) },
      model: scriptedModel(offered.length ? [calls('look'), calls('pay'), 'Done.'] : ['Done.']),
    });
    const chat = driveChat(tab);
    await chat.type();
    if (offered.length) await chat.part('approve').click();
    await chat.shows('Done.');
    expect(offeredIn(model.requests[0])).toEqual(offered);
    expect(resultsIn(model)).toEqual(offered.length ? ['seen', 'ok'] : []);
    expect(await chat.read('theirs')).toEqual(['look', 'gone', 'pay']);
  });
});

const [site, files] = await Promise.all([startSite({ model: scriptedModel(() => 'Hallo.') }), startSite()]);
afterAll(() => Promise.all([site.close(), files.close()]));

describe.each(ENGINES)('$name', (engine) => {
  const open = useEngine(engine);

  test('embed.js works from another origin, twice, beside the module, whatever the page’s encoding', async () => {
    const code = readFileSync('dist/embed.js');
    expect(code.every((byte) => byte < 128)).toBe(true);
    const tag = `<script src="${files.origin}/webmcp-chat/embed.js?ver=1/2"></script>`;
    const module = `<script type="module" src="${files.origin}/webmcp-chat/webmcp-chat.js"></script>`;
    const html = page(`${tag}<script>${TOOL_HELPER} tool('early')</script>${tag}${module}`);
    site.pages['/'] = () =>
      new Response(html, { headers: { 'content-type': 'text/html; charset=windows-1252' } });
    const tab = await open(site.origin);
    expect(await tab.evaluate(async () => (await chat.send('Hi'), chat.messages.at(-1).content))).toBe(
      'Hallo.',
    );
    expect(offeredIn(site.model.requests.at(-1))).toEqual(['early']);
  });
});
