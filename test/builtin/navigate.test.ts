import { describe, expect, test } from 'vitest';
import { calls, chatPage, openChat, resultsIn } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const attributes = 'open builtin-tools="read navigate"';
const go = (link) => calls(['open_link', { link }]);
const RETURNS = chatPage('', attributes, '<h1>Returns</h1><p>Within 30 days. <a href="/">Home</a>');
const LINK = '<a href="/returns">Returns</a>';

describe.each(RUNTIMES)('builtin-tools="navigate" (%s)', (runtime) => {
  const browser = useChromium(runtime);
  const open = (steps, body = LINK, script = '', pages = {}) =>
    openChat(browser, script, steps, { attributes, body, pages: { '/returns': RETURNS, ...pages } });

  test('links are followed across page loads, by text or address, and each result is the new page', async () => {
    const { chat, model, site } = await open([go('returns'), go('[Home]'), go('/returns'), go('/'), 'Done.']);
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)[0]).toBe(
      'Opened.\nPage: Test site (/returns)\n# Returns\nWithin 30 days. [Home]',
    );
    expect(resultsIn(model)[1]).toContain('[Returns]');
    expect(model.requests.at(-1).messages.slice(0, 2)).toEqual(model.requests[0].messages);
    expect(await chat.read('chat.messages[1].calls[0].parts[0].url')).toBe(`${site.origin}/returns`);
  });

  test.each([
    [
      'its own click handler',
      `document.querySelector('a').addEventListener('click', (event) => take(event, event.target.href))`,
    ],
    [
      'the navigate event',
      `chat.addEventListener('webmcp-chat-navigate', (event) => take(event, event.detail.url))`,
    ],
  ])('a slow router takes the step through %s', async (_, script) => {
    const { chat, model, site } = await open(
      [go('Returns'), 'Done.'],
      `<main>${LINK}</main>`,
      `${script};
      function take(event, url) {
        event.preventDefault();
        history.pushState(null, '', url);
        setTimeout(() => (document.querySelector('main').textContent = 'Drawn by the router'), 600);
      }`,
    );
    await chat.send();
    expect(resultsIn(model)).toEqual(['Opened.\nPage: Test site (/returns)\nDrawn by the router']);
    expect(site.requested).not.toContain('/returns');
  });

  test('links that act, that strangers wrote or that the model composed all ask, whatever the policy', async () => {
    const other = await browser.newSite();
    const links = [
      'Delete',
      'Get',
      'Sign out',
      '/bye',
      'Tent',
      'My blog',
      'Manual',
      'Cancel order',
      'Boots',
      'Adiós',
      'Partner',
      '/returns?q=secret',
      '/returns#secret',
      '/hidden',
      '/private',
    ];
    const { chat, site } = await open(
      links.flatMap((link) => [go(link), 'No.']),
      `${LINK} <a href="/returns" data-method="delete">Delete</a> <a href="/file" download>Get</a>
      <a href="/bye">Sign out</a> <a href="/?add-to-cart=5">Tent</a> <a href="/blog" rel="nofollow ugc">My blog</a>
      <a href="/orders/x">Cancel order</a> <a href="/cart/removeItem?id=3">Boots</a> <a href="/cerrar-sesi%C3%B3n">Adiós</a>
      <a href="/manual.pdf">Manual</a> <a href="${other.origin}">Partner</a> <a href="/hidden" hidden>x</a>
      <a href="/private" data-webmcp-chat="private">y</a>`,
      `chat.toolPolicy = { open_link: 'allow' }`,
    );
    for (const link of links) {
      await chat.type(link);
      await chat.card('awaiting-approval').getByText('not an ordinary link').waitFor();
      await chat.part('deny').click();
      await chat.reaches('idle');
    }
    expect(
      [...site.requested, ...other.requested].filter((path) => !/^\/($|api|webmcp-chat|favicon)/.test(path)),
    ).toEqual([]);
  });

  test.each(['queued', 'running'])('Stop ends the check of a link whose call is %s', async (state) => {
    // The check reads each paragraph's style, so that is where the visitor stops it and where it would go on.
    const { chat, page, site } = await open(
      [go('Returns')],
      `${LINK}<div id="long">${'<p>Text'.repeat(400)}</div>`,
      `const styleOf = getComputedStyle;
      window.readAfterStop = 0;
      window.getComputedStyle = (element, ...rest) => {
        if (element.parentNode === long && chat.messages.at(-1)?.calls?.[0]?.state === '${state}') chat.stop();
        if (element.parentNode === long && chat.messages.at(-1)?.calls?.[0]?.state === 'cancelled') {
          window.readAfterStop++;
          for (const end = performance.now() + 1; performance.now() < end; );
        }
        return styleOf(element, ...rest);
      };`,
    );
    await chat.send();
    await chat.card('cancelled').waitFor();
    await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
    expect(await chat.read('readAfterStop')).toBeLessThan(100);
    expect(site.requested).not.toContain('/returns');
  });

  test('an approved link is the one that is clicked, though another has its address', async () => {
    const { chat, model } = await open(
      [go('Delete'), 'Done.'],
      `${LINK} <a id="remove" href="/returns" data-method="delete">Delete</a>`,
      `remove.addEventListener('click', (event) => (event.preventDefault(), remove.replaceWith('Deleted')))`,
    );
    await chat.type();
    await chat.part('approve').click();
    await chat.shows('Done.');
    expect(resultsIn(model)[0]).toMatch(/still on the same page.*Deleted/s);
  });

  test('a link that leads elsewhere by the time it is approved is not opened', async () => {
    const { chat, model, page, site } = await open(
      [go('Blog'), 'Done.', 'Not done.'],
      '<a id="blog" href="/blog" rel="ugc">Blog</a>',
    );
    await chat.type();
    await chat.reaches('awaiting-approval');
    await page.evaluate(`blog.href = '/returns'`);
    await chat.part('approve').click();
    await chat.shows('Not done.');
    expect(resultsIn(model)[0]).toContain('Nothing was opened');
    expect(site.requested).not.toContain('/returns');
  });

  test('another site opens in a new tab, once the visitor agrees', async () => {
    const other = await browser.newSite();
    other.pages['/'] = 'Partner';
    const { chat, model, page } = await open([go(other.origin), 'Done.']);
    await chat.type();
    const [tab] = await Promise.all([page.waitForEvent('popup'), chat.part('approve').click()]);
    await chat.shows('Done.');
    await tab.waitForURL(other.origin);
    expect(await tab.evaluate('opener')).toBe(null);
    expect(resultsIn(model)[0]).toContain('new tab');
  });

  test('typed input is left behind only if the visitor agrees, and a section of this page loses none', async () => {
    const { chat, model, page } = await open(
      [go('#os.path.join'), go('Returns'), 'Done.'],
      `${LINK}<textarea></textarea><h2 id="os.path.join">Join</h2>`,
    );
    await page.fill('body > textarea', 'Dear shop');
    await chat.type();
    await chat.shows('What you typed on this one may be lost.');
    expect(page.url()).toMatch(/\/#os.path.join$/);
    await chat.part('approve').click();
    await chat.shows('Done.');
    expect(resultsIn(model)[1]).toContain('Within 30 days.');
  });

  test('a page that an earlier result named as its source goes unasked', async () => {
    const { chat, model } = await open(
      [calls('read_page'), go('End'), go('/'), 'Done.'],
      '<a href="/end">End</a>',
      '',
      {
        '/end': chatPage('', attributes, 'No way back'),
      },
    );
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)[2]).toContain('[End]');
  });

  test('what is no web address is refused, and an error page is a failure', async () => {
    const bad = ['javascript:alert(1)', 'http://name:word@127.0.0.1/', 'No such text', ''];
    const { chat, model } = await open([...bad.map(go), go('Returns'), 'Done.'], LINK, '', {
      '/returns': () => new Response(RETURNS, { status: 404, headers: { 'content-type': 'text/html' } }),
    });
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model).map((result) => result.code ?? result.split('\n')[0])).toEqual([
      ...bad.map(() => 'invalid_arguments'),
      'The site answered with HTTP 404.',
    ]);
  });

  test('without read, a result says nothing of the page', async () => {
    const only = 'open builtin-tools="navigate"';
    const { chat, model } = await openChat(browser, '', [go('/returns'), 'Done.'], {
      attributes: only,
      body: LINK,
      pages: { '/returns': chatPage('', only, 'Within 30 days.') },
    });
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual(['Opened.']);
  });
});
