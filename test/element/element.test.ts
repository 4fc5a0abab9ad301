import { expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { calls, chatPage, driveChat, openChat } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { html } from '../support/site.js';

const browser = useChromium();
const CLOSED = { attributes: '' };

test('with the panel closed only the entry loads, and it gives the page a modelContext', async () => {
  const { chat, site, page } = await openChat(
    browser,
    `tool('look'); window.had = !!document.modelContext`,
    [],
    CLOSED,
  );
  await page.waitForLoadState('networkidle');
  expect(site.requested.filter((path) => path.endsWith('.js'))).toEqual(['/webmcp-chat/webmcp-chat.js']);
  expect(await chat.read('had')).toBe(true);
});

test('properties and methods work before the lazy parts have loaded', async () => {
  const { chat, model, page } = await openChat(
    browser,
    `chat.messages = [{ role: 'user', content: 'Earlier' }, { role: 'assistant', content: 'Indeed' }];
    window.early = [chat.messages.length, chat.status];
    const stopped = chat.send('Never mind');
    early.push(chat.status);
    chat.stop();
    window.done = stopped.then(() => chat.send('Now'));`,
    ['Hi.'],
    CLOSED,
  );
  await page.evaluate('done');
  expect(await chat.read('early')).toEqual([2, 'idle', 'streaming']);
  expect(await chat.texts()).toEqual(['Earlier', 'Indeed', 'Never mind', 'Now', 'Hi.']);
  expect(model.requests).toHaveLength(1);
  await chat.part('unread').waitFor();
});

test('properties that were set before the element was defined count', async () => {
  const early = `<script>Object.assign(document.querySelector('webmcp-chat'), {
    messages: [{ role: 'assistant', content: 'Welcome' }], headers: { 'x-shop': 'yes' }, open: true })</script>`;
  const { chat, model } = await openChat(browser, '', ['Hi.'], { attributes: '', body: early });
  await chat.shows('Welcome');
  await chat.send();
  expect(model.headers[0].get('x-shop')).toBe('yes');
});

test('setting equal properties again, as a framework does, resets nothing', async () => {
  const text = liveText('Half');
  const render = `Object.assign(chat, { endpoint: '/api/chat', user: 'a', headers: {}, toolPolicy: {}, strings: {}, suggestions: ['A'],
    fromOrigins: [], context: () => '', messages: [{ role: 'assistant', content: 'Welcome' }] }); 0`;
  const { chat, page } = await openChat(browser, render, [{ text }]);
  const turn = chat.send();
  await chat.shows('Half');
  await page.evaluate(render);
  text.end();
  await turn;
  await page.reload();
  await expect.poll(chat.texts).toEqual(['Welcome', 'Hello', 'Half']);
});

test('bad input is refused with its cause, and the conversation stays', async () => {
  const { chat, page } = await openChat(browser, '', ['Hi.']);
  await chat.send();
  await expect(
    page.evaluate(`chat.messages = [{ role: 'user', content: 'a' }, { role: 'system', content: 'b' }]`),
  ).rejects.toThrow('messages[1]');
  await expect(page.evaluate(`chat.send('x'.repeat(100001))`)).rejects.toThrow('the limit is 100000');
  await expect(page.evaluate('chat.send(42)')).rejects.toThrow('must be a string');
  await chat.send('  ');
  expect(await chat.texts()).toEqual(['Hello', 'Hi.']);
});

test('events tell the page what happens, in order', async () => {
  const { chat } = await openChat(
    browser,
    `tool('write'); window.seen = [];
    for (const type of ['message', 'tool-call', 'approval', 'usage', 'error', 'feedback']) {
      document.addEventListener('webmcp-chat-' + type, ({ detail }) =>
        seen.push(type + ' ' + (detail.feedback ?? detail.message?.role ?? detail.call?.state ?? detail.usage?.inputTokens ?? detail.failure.kind)));
    }`,
    [
      calls('write'),
      { text: 'Done.', usage: { inputTokens: 7, outputTokens: 1 } },
      new Response('{}', { status: 401 }),
    ],
  );
  await chat.type();
  await chat.part('approve').click();
  await chat.part('up').click();
  await chat.send();
  expect(await chat.read('seen.join()')).toBe(
    'message user,message assistant,tool-call queued,tool-call awaiting-approval,approval awaiting-approval,' +
      'tool-call queued,tool-call running,tool-call done,usage 7,message assistant,feedback up,message user,error auth',
  );
});

test('a double click on Send does not stop the turn', async () => {
  const text = liveText('Half');
  const { chat } = await openChat(browser, '', [{ text }]);
  await chat.part('input').fill('Hello');
  await chat.part('send').dblclick();
  text.end();
  await chat.shows('Half');
  expect(await chat.texts()).toEqual(['Hello', 'Half']);
});

test('without an endpoint the panel says what to set, and a provider takes its place', async () => {
  const { page } = await browser.open({ pages: { '/': chatPage().replace('endpoint="/api/chat"', '') } });
  const chat = driveChat(page);
  expect(await chat.part('notice').textContent()).toContain('endpoint');
  await page.evaluate(
    `chat.provider = { async *stream({ messages }) { yield { type: 'text', text: 'Got ' + messages.length }; } }; 0`,
  );
  await chat.type();
  await chat.shows('Got 2');
  expect(await chat.part('notice').count()).toBe(0);
});

test("a link to the site can go to the site's router", async () => {
  const router = `chat.addEventListener('webmcp-chat-navigate', (event) => { event.preventDefault(); window.routed = event.detail.url; })`;
  const { chat, site, page } = await openChat(browser, router, ['See [the cart](/cart).']);
  await chat.send();
  await chat.part('log').getByRole('link').click();
  expect([await chat.read('routed'), page.url()]).toEqual([`${site.origin}/cart`, `${site.origin}/`]);
});

test('the script loaded twice, once from another origin, does no harm', async () => {
  const cdn = await browser.newSite();
  const { chat } = await openChat(browser, `tool('look', undefined, reads)`, [calls('look'), 'Done.'], {
    body: `<script type="module" src="${cdn.origin}/webmcp-chat/webmcp-chat.js"></script>`,
  });
  await chat.send();
  expect([await chat.ran(), await chat.part('launcher').count(), cdn.requested]).toEqual([
    ['look'],
    1,
    ['/webmcp-chat/webmcp-chat.js'],
  ]);
});

test('two widgets on a page keep their own conversations', async () => {
  const widget = '<webmcp-chat endpoint="/api/chat" mode="inline"></webmcp-chat>';
  const { page, model } = await browser.open({ pages: { '/': html(widget + widget) } });
  model.add('One.', 'Two.');
  const all = `[...document.querySelectorAll('webmcp-chat')]`;
  await page.evaluate(`${all}[0].send('1').then(() => ${all}[1].send('2'))`);
  await page.reload();
  await expect
    .poll(() => page.evaluate(`${all}.map((chat) => chat.messages.at(-1)?.content)`))
    .toEqual(['One.', 'Two.']);
});

test('a message to an element that left the page a while ago is not dropped', async () => {
  const { chat, page } = await openChat(browser, '', ['One.', 'Two.']);
  await chat.send('First');
  await page.clock.install();
  await page.evaluate('chat.remove()');
  await page.clock.runFor(5000);
  await chat.send('Second');
  await page.evaluate('document.body.append(chat)');
  await chat.shows('Two.');
});

test('a runtime with waitForToolsUntil may hold a listing back, and its source and outputSchema are read', async () => {
  const { chat } = await openChat(
    browser,
    `const context = Object.assign(document.modelContext, { waitForToolsUntil() {} });
    const list = context.getTools.bind(context);
    const ready = new Promise((resolve) => setTimeout(resolve, 3000));
    context.getTools = async () => (await ready, await list()).map(({ window, ...handle }) => ({ ...handle, source: window }));
    tool('look', () => 'Seen', { ...reads, outputSchema: { type: 'string' } })`,
    [calls('look'), 'Done.'],
  );
  await chat.send();
  expect(await chat.ran()).toEqual(['look']);
  expect(await chat.read('chat.tools')).toMatchObject([{ outputSchema: { type: 'string' }, framed: false }]);
});
