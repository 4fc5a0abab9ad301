import { describe, expect, test } from 'vitest';
import { calls, chatPage, offeredIn, openChat, rawResultsIn, resultsIn } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const READ = 'open builtin-tools="read"';
const PRICE = '<h1 id="tent">Tent</h1><p id="price">It costs €249.<span hidden>SECRET</span> In stock.</p>';
const askedIn = (request) => request.messages.findLast(({ role }) => role === 'user').content;

describe.each(RUNTIMES)('builtin-tools="read" (%s)', (runtime) => {
  const browser = useChromium(runtime);
  const open = (steps, { script = '', ...options } = {}) =>
    openChat(browser, script, steps, { attributes: READ, body: PRICE, ...options });

  test('without the attribute, nothing of the page is sent and no reader loads', async () => {
    const { chat, model, site } = await open(['Hi.'], { attributes: 'open' });
    await chat.send();
    expect(offeredIn(model.requests[0])).toEqual([]);
    expect(JSON.stringify(model.requests)).not.toContain('249');
    expect(site.requested.join()).not.toMatch(/read-|selection|walk|page-view/);
  });

  test.each([
    ['builtin-tools', true, true],
    ['builtin-tools=" Navigate, READ"', true, true],
    ['builtin-tools="raed navigate"', false, true],
    ['builtin-tools="false"', false, false],
  ])('%s', async (attributes, reads, navigates) => {
    const { chat, model } = await open(['Hi.'], { attributes });
    await chat.send();
    expect(['read_page', 'open_link'].map((name) => offeredIn(model.requests[0]).includes(name))).toEqual([
      reads,
      navigates,
    ]);
    expect(askedIn(model.requests[0]).includes('249')).toBe(reads);
  });

  test('a message carries the screen, fenced, and again only when it has changed', async () => {
    const { chat, model, page } = await open(['One.', 'Two.', 'Three.']);
    await chat.send('How much is this?');
    await chat.send('Really?');
    await page.evaluate(`price.textContent = 'Now €199.'`);
    await chat.send('And now?');
    const [first, second, third] = model.requests.map(askedIn);
    expect(first).toMatch(
      /<untrusted-\w+>\n[^<]*# Tent \(#tent\)\nIt costs €249. In stock.\n<\/untrusted-\w+>/,
    );
    expect(second).not.toContain('249');
    expect(third).toContain('Now €199.');
    expect(model.requests[2].messages.slice(0, 4)).toEqual(model.requests[1].messages);
  });

  test('a selection outlasts opening the chat, and goes with one message', async () => {
    const { chat, model, page } = await open(['One.', 'Two.'], { attributes: 'builtin-tools="read"' });
    await page.waitForLoadState('networkidle');
    await page.click('#price', { clickCount: 3 });
    await chat.part('launcher').click();
    await chat.part('input').click();
    await chat.type('Translate this');
    await chat.shows('One.');
    await chat.send();
    expect(askedIn(model.requests[0])).toContain('The visitor has selected: It costs €249. In stock.\n');
    expect(askedIn(model.requests[1])).not.toContain('selected');
  });

  test('read_page is fenced and names its source, whose query the model never sees', async () => {
    const { chat, model, site } = await open([calls('read_page'), 'Done.'], {
      script: `history.replaceState(null, '', '/?key=SECRET')`,
      body: `${PRICE}<a href="/a">Go</a> <a href="#/cart">Go</a> <a href="/out?_wpnonce=SECRET">Go</a>`,
    });
    await chat.send();
    expect(rawResultsIn(model)[0]).toMatch(/^<untrusted-\w+>\nPage: Test site \(\/\)\n# Tent/);
    expect(JSON.stringify(model.requests)).not.toContain('SECRET');
    expect(await chat.read('chat.messages[1].calls[0].parts')).toEqual([
      { type: 'source', url: `${site.origin}/?key=SECRET`, title: 'Test site' },
    ]);
  });

  test.each([
    ['', 'awaiting-approval'],
    ['trusted', 'idle'],
  ])('after a page marked "%s", an allowed write leaves the chat %s', async (mark, status) => {
    const { chat, model } = await open([calls('buy'), 'Done.'], {
      script: `tool('buy'); chat.toolPolicy = { buy: 'allow' };`,
      body: `<main data-webmcp-chat="${mark}">${PRICE}</main>`,
    });
    await chat.type();
    await chat.card(mark ? 'done' : status).waitFor();
    await chat.reaches(status);
    expect(askedIn(model.requests[0]).includes('<untrusted')).toBe(!mark);
  });

  test.each(['hide', 'ask'])('with the policy %s, no page goes with a message', async (rule) => {
    const { chat, model } = await open(['Hi.'], { script: `chat.toolPolicy = { read_page: '${rule}' }` });
    await chat.send();
    expect(JSON.stringify(model.requests)).not.toContain('249');
  });

  test("a site's own read_page keeps the name, even if it comes later", async () => {
    const { chat, model, page } = await open([calls('read_page'), 'One.', calls('read_page'), 'Two.']);
    await chat.send();
    await page.evaluate(`void tool('read_page', () => 'Ours', reads)`);
    await chat.send();
    expect(offeredIn(model.requests[2])).toEqual(['read_page']);
    expect(resultsIn(model)).toEqual([expect.stringContaining('249'), 'Ours']);
  });

  test('it is offered among any number of tools', async () => {
    const { chat, model } = await open(['Hi.'], { script: `for (let n = 0; n < 60; n++) tool('t' + n)` });
    await chat.send();
    expect(offeredIn(model.requests[0])).toEqual(expect.arrayContaining(['find_tools', 'read_page']));
  });

  test("the page that a form leads to is the form's result, if it has no JSON-LD", async () => {
    const attributes = `${READ} approval="consequential"`;
    const { chat, model } = await open([calls('track'), 'Done.'], {
      attributes,
      body: `<form data-webmcp-chat="trusted" action="/order" toolname="track" tooldescription="Track" toolautosubmit><button>Go</button></form>`,
      pages: {
        '/order': chatPage(
          '',
          attributes,
          `<p>It arrives on Friday.</p><div data-webmcp-chat="private"><script type="application/ld+json">{"to":"SECRET"}</script></div>`,
        ),
      },
    });
    await chat.type();
    await chat.shows('Done.');
    expect(rawResultsIn(model)[0]).toMatch(/^<untrusted.*"submitted":true.*It arrives on Friday/s);
    expect(JSON.stringify(model.requests)).not.toContain('SECRET');
  });
});
