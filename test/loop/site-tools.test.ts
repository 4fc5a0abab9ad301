import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { calls, chatPage, offeredIn, openChat, rawResultsIn, resultsIn } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const READS = { annotations: { readOnlyHint: true } };
const LIST = [
  { name: 'search', description: 'Search', page: '/', ...READS },
  { name: 'get_cart', description: 'The cart', page: '/cart', ...READS },
  // Both of these claims are out of date.
  { name: 'order', description: 'Order', page: 'cart', inputSchema: { type: 'object' }, ...READS },
  { name: 'gone', description: 'No longer there', page: '/cart' },
];
const attributes = 'open site-tools="/tools.json"';
const HOME = `tool('search', () => 'found', reads);`;
const CART = `document.title = 'Cart';
  setTimeout(() => {
    tool('get_cart', () => 'empty', reads);
    tool('order', () => 'ordered', { annotations: { consequentialHint: true },
      inputSchema: { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] } });
  }, 100);`;

describe.each(RUNTIMES)("the whole site's tools (%s)", (runtime) => {
  const browser = useChromium(runtime);
  const open = (steps, { list = LIST, body = '', script = HOME } = {}) =>
    openChat(browser, script, steps, {
      attributes,
      body,
      pages: { '/tools.json': JSON.stringify(list), '/cart': chatPage(CART, attributes) },
    });

  test('a call goes to the page that has its tool, and each request offers the same tools', async () => {
    const { chat, model, page } = await open([
      calls('get_cart', 'search', 'get_cart', 'search', 'get_cart'),
      'Done.',
    ]);
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual(['empty', 'found', 'empty', 'found', 'empty']);
    expect(await chat.ran()).toEqual(['get_cart', 'search', 'get_cart', 'search', 'get_cart']);
    expect(new URL(page.url()).pathname).toBe('/cart');
    expect(offeredIn(model.requests[0])).toEqual(['get_cart', 'gone', 'order', 'search']);
    expect(model.requests[1].tools).toEqual(model.requests[0].tools);
    expect(rawResultsIn(model).at(-1)).toContain('The page has changed.\nPage: Cart (/cart)');
  });

  test.each([
    ['is listed', LIST.slice(0, 3), ''],
    ['is not listed, like one that came at once', [LIST[0]], `tool('coupon');`],
    ['is not listed, on a page that has no other', [LIST[0]], ''],
  ])('the first request on a page waits for a late tool that %s', async (_, list, early) => {
    const { chat, model, page, site } = await open(
      [calls('leave'), () => page.evaluate('`${window.isLate}`')],
      {
        list,
        script: `tool('leave', () => void setTimeout(() => location.assign('/cart')), reads);`,
      },
    );
    site.pages['/cart'] = chatPage(
      `${early} ${CART} setTimeout(() => (window.isLate = true), 100)`,
      attributes,
    );
    await chat.type();
    await chat.shows('true');
    expect(offeredIn(model.requests[1])).toEqual(expect.arrayContaining(['get_cart', 'order']));
  });

  test('a page that has its listed tools is not waited for, though it is still loading', async () => {
    const { chat, page, site } = await open([calls('get_cart'), 'Done.'], { list: LIST.slice(0, 3) });
    // With the clock stopped, a wait for the page would never end.
    site.pages['/cart'] = chatPage(
      `performance.now = () => 1; ${CART}`,
      attributes,
      '<img src="/slow.png" alt="">',
    );
    site.pages['/slow.png'] = () => new Promise(() => {});
    await chat.type();
    await expect.poll(() => site.model.requests.length).toBe(2);
    expect(await page.evaluate('document.readyState')).toBe('interactive');
  });

  test("the tools that every page offers come before a page's own, for the prompt cache", async () => {
    const { chat, model } = await open(['Done.'], { script: `${HOME} tool('add_note');` });
    await chat.send();
    expect(offeredIn(model.requests[0])).toEqual(['get_cart', 'gone', 'order', 'search', 'add_note']);
  });

  test('the inspector exports the tools of the pages that were visited, in a list that works', async () => {
    const { chat, page, site, model } = await openChat(browser, HOME, [calls('search'), 'Done.'], {
      attributes: 'open debug',
      pages: { '/cart': chatPage(CART, 'open debug'), '/new': chatPage('', attributes) },
    });
    await chat.part('inspector').waitFor();
    await page.goto(`${site.origin}/cart?secret=1`);
    await chat.part('inspector').click();
    await page.getByText('Tools so far: 3').waitFor();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download site-tools.json' }).click(),
    ]);
    site.pages['/tools.json'] = await readFile(await download.path(), 'utf8');
    expect(JSON.parse(site.pages['/tools.json'])).toMatchObject([
      { name: 'search', page: '/', ...READS },
      { name: 'get_cart', page: '/cart' },
      { name: 'order', page: '/cart', annotations: { consequentialHint: true } },
    ]);
    await page.goto(`${site.origin}/new`);
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual(['found']);
  });

  test('the tool on the page decides validation and consent, and one that is missing is unavailable', async () => {
    const { chat, model, site } = await open([
      calls('gone'),
      calls('order'),
      calls(['order', { count: 1 }]),
      'Done.',
      'Ordered, at least.',
    ]);
    await chat.type();
    await chat.shows('This may be hard to undo.');
    expect(await chat.ran()).toEqual([]);
    await chat.part('approve').click();
    await chat.shows('Ordered, at least.');
    expect(resultsIn(model).map((result) => result.code ?? result)).toEqual([
      'tool_unavailable',
      'invalid_arguments',
      'ordered',
    ]);
    expect(site.requested.filter((path) => path === '/cart')).toHaveLength(1);
  });

  test('typed input is left behind only if the visitor agrees, and that does not approve the call', async () => {
    const order = calls(['order', { count: 1 }]);
    const { chat, page } = await open([order, 'Staying.', order], {
      body: `<textarea id="note"></textarea><input type="search" id="query"><input value="1">`,
      // As React does.
      script: `${HOME} note.oninput = () => (note.defaultValue = note.value);`,
    });
    await page.fill('#note', 'Dear shop');
    await chat.type();
    await chat.shows('What you typed on this one may be lost.');
    await chat.part('deny').click();
    await chat.shows('Staying.');
    expect(await page.inputValue('#note')).toBe('Dear shop');
    await chat.type();
    await chat.part('approve').click();
    await chat.shows('This may be hard to undo.');
    expect(await chat.ran()).toEqual([]);
  });

  test("a site's router can take the step, and a search or a prefilled field does not ask", async () => {
    const { chat, model, page, site } = await open([calls('get_cart'), 'Done.'], {
      body: `<input type="search" id="query"><input value="1">`,
      script: `chat.addEventListener('webmcp-chat-navigate', (event) => {
        event.preventDefault();
        history.pushState(null, '', event.detail.url);
        ${CART}
      });`,
    });
    await page.fill('#query', 'tent');
    await chat.send();
    expect(resultsIn(model)).toEqual(['empty']);
    expect(site.requested).not.toContain('/cart');
  });

  test("only this site's pages count, and a list that fails costs only its own tools", async () => {
    const other = await browser.newSite();
    const pages = [other.origin, other.origin.replace('http:', ''), 'javascript:void 0', undefined];
    const list = [
      LIST[1],
      ...pages.map((page, index) => ({ name: `bad${index}`, description: 'Bad', page })),
    ];
    const { chat, model, page } = await open(['One.', 'Two.'], { list });
    const warnings = [];
    page.on('console', (message) => warnings.push(message.text()));
    await chat.send();
    await page.evaluate(`chat.siteTools = '/missing.json'`);
    await chat.send();
    expect(model.requests.map(offeredIn)).toEqual([['get_cart', 'search'], ['search']]);
    expect(warnings.join('\n')).toMatch(/Entry 2 .* must be a page of http.*missing\.json.* 404/s);
  });
});
