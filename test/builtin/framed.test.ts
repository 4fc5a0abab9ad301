import { expect, test } from 'vitest';
import { calls, chatPage, offeredIn, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { html } from '../support/site.js';

const browser = useChromium();

async function openHost(hostAttributes, frameAttributes = '', forms = '') {
  const [host, assistant, page] = await Promise.all([
    browser.newSite(),
    browser.newSite(),
    browser.newPage(),
  ]);
  assistant.pages['/'] = chatPage(
    '',
    `mode="inline" from-origins="${host.origin}" ${frameAttributes}`,
    'In the frame',
  );
  const tag = `<webmcp-chat open frame-src="${assistant.origin}/" ${hostAttributes}></webmcp-chat>`;
  host.pages['/'] = html(`${tag}<p>It costs €249. <a href="/returns">Returns</a>${forms}`);
  host.pages['/returns'] = html(`${tag}<p>Within 30 days.`);
  await page.goto(host.origin);
  const inner = (name) => page.frameLocator('iframe').locator(`[part~="${name}"]`);
  async function ask(...steps) {
    assistant.model.add(...steps, 'Done.');
    await inner('input').fill('Hello');
    await inner('input').press('Enter');
    await inner('log').getByText('Done.').waitFor();
  }
  return { ask, page, model: assistant.model };
}

test("under frame-src, the host's page is read and its links are followed", async () => {
  const { ask, model } = await openHost('builtin-tools="read navigate"');
  await ask(calls('read_page'), calls(['open_link', { link: 'Returns' }]));
  expect(resultsIn(model)).toEqual([
    'Page: Test site (/)\nIt costs €249. [Returns]',
    'Opened.\nPage: Test site (/returns)\nWithin 30 days.',
  ]);
});

test('a frame can narrow what the host allows, and cannot widen it', async () => {
  const { ask, model } = await openHost('builtin-tools="navigate forms"', 'builtin-tools="read navigate"');
  await ask();
  expect(offeredIn(model.requests[0])).toEqual(['open_link']);
  expect(JSON.stringify(model.requests)).not.toMatch(/249|In the frame/);
});

test("under frame-src, the host's forms are filled in", async () => {
  const form =
    '<form data-webmcp-chat="trusted" method="post"><input name="town"><button>Save</button></form>';
  const { ask, page } = await openHost('builtin-tools="forms"', '', form);
  await ask(calls(['fill_save_form', { town: 'Oslo' }]));
  expect(await page.locator('[name=town]').inputValue()).toBe('Oslo');
});
