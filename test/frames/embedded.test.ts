import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { calls, chatPage, driveChat, offeredIn, resultsIn, TOOL_HELPER } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';
import { html } from '../support/site.js';

describe.each(RUNTIMES)('the assistant in an iframe (%s)', (runtime) => {
  const browser = useChromium(runtime);

  async function openHost(script = '', { attributes = '', framed = '', listed = true, query = '' } = {}) {
    const [host, assistant, page] = await Promise.all([
      browser.newSite(),
      browser.newSite(),
      browser.newPage(),
    ]);
    assistant.pages['/'] = chatPage(
      '',
      `mode="inline" instructions="The owner's." ${framed} ${listed ? `from-origins="${host.origin}"` : ''}`,
    );
    host.pages['/'] = host.pages['/next'] = html(
      `<webmcp-chat frame-src="${assistant.origin}/${query}" ${attributes}></webmcp-chat>
      <script type="module">window.chat = document.querySelector('webmcp-chat'); ${TOOL_HELPER}
      const exposedTo = ['${assistant.origin}']; ${script}</script>`,
    );
    await page.goto(`${host.origin}/?secret=1`);
    const frame = page.frameLocator('iframe');
    const inner = (name: string) => frame.locator(`[part~="${name}"]`);
    const type = async (text = 'Hello') => {
      await inner('input').fill(text);
      await inner('input').press('Enter');
    };
    const shows = (text: string) => inner('log').getByText(text).waitFor();
    return { page, host, chat: driveChat(page), inner, type, shows, model: assistant.model, assistant };
  }

  test("it waits for the tools of the host's next route", async () => {
    const { chat, model } = await openHost(`const remove = tool('go', () => {
      history.pushState(null, '', '/cart');
      setTimeout(() => (remove(), tool('pay', undefined, { exposedTo })), 300);
    }, { ...reads, exposedTo });`);
    model.add(calls('go'), 'Done.');
    await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
    await chat.send();
    expect(offeredIn(model.requests.at(-1))).toEqual(['pay']);
  });

  test("after a change of user, no event tells the host of the last person's turn", async () => {
    const { chat, page, model } = await openHost(`chat.user = 'a'; tool('add', undefined, { exposedTo })`);
    model.add(calls(['add', { note: 'Secret' }]), 'Hi.');
    await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
    await page.evaluate(`void chat.send('Secret')`);
    await chat.reaches('awaiting-approval');
    await page.evaluate(`window.heard = []; chat.user = 'b';
      for (const type of ['tool-call', 'status', 'message'])
        chat.addEventListener('webmcp-chat-' + type, ({ detail }) => heard.push(JSON.stringify([detail, chat.messages])));`);
    await chat.reaches('idle');
    await chat.send();
    expect(await chat.texts()).toEqual(['Hello', 'Hi.']);
    expect(await chat.read('heard.join()')).not.toMatch(/Secret/);
  });

  test.each(['none', 'off'])('history="%s" on the host keeps the frame from storing', async (history) => {
    const { chat, page, model } = await openHost('', { attributes: `history="${history}"` });
    model.add('Hi.');
    await chat.send();
    expect(await page.frames()[1].evaluate('Object.values(sessionStorage).join()')).not.toContain('Hello');
  });

  test("a call does not time out while the host's dialog asks the visitor", async () => {
    const { chat, page, model, assistant, host } =
      await openHost(`tool('order', () => new Promise((resolve) => {
      window.dialog = document.body.appendChild(document.createElement('dialog'));
      dialog.onclose = () => resolve('ordered');
      dialog.showModal();
    }), { ...reads, exposedTo })`);
    assistant.pages['/'] = chatPage('', `mode="inline" tool-timeout="2000" from-origins="${host.origin}"`);
    model.add(calls('order'), 'Done.');
    await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
    await page.evaluate(`void chat.send('Hello')`);
    await page.locator('dialog').waitFor();
    await page.waitForTimeout(3000);
    await page.evaluate('dialog.close()');
    await expect.poll(chat.texts).toContain('Done.');
    expect(resultsIn(model)).toEqual(['ordered']);
  });

  test('a frame that has left for a page with no chat is reported, and loaded again for the next message', async () => {
    const { chat, page, model, assistant } = await openHost(
      `chat.addEventListener('webmcp-chat-error', ({ detail }) => (window.problem = detail.failure.message))`,
    );
    assistant.pages['/login'] = 'Sign in';
    model.add('One.', 'Two.');
    await chat.send();
    await page.frames()[1].goto(`${assistant.origin}/login`);
    await page.waitForFunction('window.problem');
    await chat.send('Again');
    expect(await chat.texts()).toEqual(['Hello', 'One.', 'Again', 'Two.']);
  });

  test('a frame with no chat can be closed, and one with a chat fills its box in the host’s sizes and font', async () => {
    const { page, chat, inner, assistant, host } = await openHost(
      `document.documentElement.style.fontSize = '10px';
      document.head.insertAdjacentHTML('beforeend', '<style>@font-face { font-family: Own; src: url(/own.ttf) }</style>');`,
      { attributes: 'style="--webmcp-chat-font-size: 1.7rem; --webmcp-chat-font-family: Own, serif"' },
    );
    const font = await readFile(new URL('../../node_modules/temml/dist/Temml.woff2', import.meta.url));
    host.pages['/own.ttf'] = () => new Response(font);
    const working = assistant.pages['/'];
    assistant.pages['/'] = () => new Response('Down', { status: 503 });
    await chat.part('launcher').click();
    await chat.part('close').click();
    expect(await chat.read('chat.open')).toBe(false);

    assistant.pages['/'] = working;
    await page.reload();
    await page.evaluate(`chat.mode = 'inline'; chat.style.height = '500px'`);
    const look = (panel) => [
      panel.offsetHeight,
      getComputedStyle(panel).fontSize,
      [...document.fonts].map(({ status }) => status),
    ];
    await expect.poll(() => inner('panel').evaluate(look)).toEqual([498, '17px', ['loaded']]);
  });

  test('a refused message leaves it idle', async () => {
    const { chat } = await openHost();
    await expect(chat.send('x'.repeat(100_001))).rejects.toThrow('limit');
    expect(await chat.read('chat.status')).toBe('idle');
  });

  test('a turn outlives a swap of the body, and its running write is not repeated', async () => {
    const { chat, page, model } = await openHost(`tool('add', untilAborted, { exposedTo })`, {
      attributes: 'open',
    });
    model.add(calls('add'), 'Done.');
    await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
    await page.evaluate(`void chat.send('Hello')`);
    await page.frameLocator('iframe').locator('[part~=approve]').click();
    await expect.poll(chat.ran).toEqual(['add']);
    await page.evaluate(`document.body.innerHTML = chat.outerHTML; void (chat = document.body.firstChild)`);
    await expect.poll(chat.texts).toEqual(['Hello', 'Done.']);
    expect([await chat.ran(), resultsIn(model)[0].code]).toEqual([['add'], 'outcome_unknown']);
  });

  test("it loads on intent, runs the host's tools with approval and cancellation, and knows the host's page", async () => {
    const { chat, inner, type, shows, model, assistant } = await openHost(
      `tool('add', () => 'added', { exposedTo }); tool('slow', untilAborted, { ...reads, exposedTo });
      document.title = 'The shop'; chat.context = () => 'Size 42';`,
    );
    expect(assistant.requested).toEqual([]);
    model.add(calls('add', 'slow'), 'Done.');
    await chat.part('launcher').click();
    await expect.poll(() => chat.read('chat.tools.map((tool) => tool.foreign)')).toEqual([false, false]);
    await type();
    await chat.reaches('awaiting-approval');
    await inner('approve').click();
    await expect.poll(chat.ran).toEqual(['add', 'slow']);
    await inner('cancel').click();
    await shows('Done.');
    expect(resultsIn(model)).toEqual(['added', expect.objectContaining({ code: 'cancelled' })]);
    await expect.poll(() => chat.read('signals[0].aborted')).toBe(true);
    expect(model.requests[0].messages[1].content).toContain('Page: The shop (/)\nSize 42');
    await expect.poll(chat.texts).toEqual(['Hello', 'Done.']);
  });

  test('opening, focus, Escape, the theme and the language cross the boundary', async () => {
    const { page, chat, inner } = await openHost('', {
      attributes: 'lang="ar" style="--webmcp-chat-accent: rgb(1, 99, 2)"',
    });
    await chat.part('launcher').click();
    await expect.poll(() => inner('input').evaluate((input) => input.matches(':focus'))).toBe(true);
    await page.keyboard.type('x');
    expect(await inner('input').inputValue()).toBe('x');
    const look = () =>
      inner('send').evaluate(
        (send) => getComputedStyle(send).backgroundColor + getComputedStyle(send).direction,
      );
    await expect.poll(look).toBe('rgb(1, 99, 2)rtl');
    await page.keyboard.press('Escape');
    await expect
      .poll(() => chat.read(`!chat.open && chat.shadowRoot.activeElement.part.value`))
      .toBe('launcher');
  });

  test("a turn goes on after the host's page changes, and a link moves the host", async () => {
    const { page, host, chat, inner, shows, model } = await openHost(
      `tool('go', () => ((location.href = '/next'), 'going'), { ...reads, exposedTo })`,
      { attributes: 'open' },
    );
    const arrived = 'Arrived: [home](/?back) or [away](https://elsewhere.example/)';
    model.add(calls('go'), arrived, arrived);
    await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
    await page.evaluate(`void chat.send('Go')`);
    await page.waitForURL('**/next');
    await shows('Arrived');
    expect(await chat.ran()).toEqual(['go']);
    expect(await inner('log').getByRole('link', { name: 'away' }).getAttribute('target')).toBe('_blank');
    await inner('log').getByRole('link', { name: 'home' }).click();
    await page.waitForURL(`${host.origin}/?back`);
    await shows('Arrived');
  });

  test('frame-src may be set after the chat has loaded in the page', async () => {
    const { page, chat, model, assistant } = await openHost(
      `chat.removeAttribute('frame-src'); chat.open = true`,
    );
    await chat.part('input').waitFor();
    model.add('From the frame.');
    await page.evaluate(`chat.frameSrc = '${assistant.origin}/'`);
    await chat.send();
    expect(await chat.texts()).toEqual(['Hello', 'From the frame.']);
  });

  test("site-tools takes the host to a tool's page", async () => {
    const { page, host, type, shows, model, assistant } = await openHost(
      `if (location.pathname === '/next') tool('get_cart', () => 'empty', { ...reads, exposedTo })`,
      { attributes: 'open', framed: 'site-tools="/tools.json"' },
    );
    assistant.pages['/tools.json'] = JSON.stringify([
      { name: 'get_cart', description: 'The cart', page: '/next' },
    ]);
    model.add(calls('get_cart'), 'Done.');
    await type();
    await shows('Done.');
    expect([page.url(), resultsIn(model)]).toEqual([`${host.origin}/next`, ['empty']]);
  });

  test("the host's user decides whose conversation it is", async () => {
    const { page, chat, inner, model } = await openHost('', { attributes: 'open user="a"' });
    model.add('Secret.', 'Hi.');
    await chat.send();
    expect(await chat.texts()).toEqual(['Hello', 'Secret.']);
    await page.evaluate(`chat.user = 'b'; chat.send('Mine')`);
    expect(await chat.texts()).toEqual(['Mine', 'Hi.']);
    expect(JSON.stringify(model.requests[1]) + (await inner('log').textContent())).not.toContain('Secret');
  });

  test("neither the host's attributes nor URL parameters change the framed page's settings", async () => {
    const { chat, model, host } = await openHost('', {
      attributes: `endpoint="/api/chat" instructions="The host's." model="other"`,
      query: '?endpoint=/elsewhere&instructions=Injected&model=other',
    });
    model.add('Hi.');
    await chat.send();
    expect(model.requests[0].messages[0].content).toMatch(/The owner's\.$/);
    expect([model.requests[0].model, host.model.requests]).toEqual([undefined, []]);
  });

  test('an embedder that is not listed can neither send nor read, and is told why', async () => {
    const { chat, type, shows, model } = await openHost(
      `window.heard = []; addEventListener('message', ({ data }) => heard.push(data));
      chat.addEventListener('webmcp-chat-error', ({ detail }) => (window.failure = detail.failure));`,
      { attributes: 'open', listed: false },
    );
    model.add('Private reply.');
    await chat.send('From the host');
    expect(await chat.read('failure.message')).toContain('from-origins');
    await type('Private question');
    await shows('Private reply.');
    expect(JSON.stringify(model.requests)).not.toContain('From the host');
    expect(await chat.read('JSON.stringify([heard, chat.messages])')).not.toContain('Private');
  });
});
