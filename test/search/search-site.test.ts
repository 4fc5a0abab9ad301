import { join } from 'node:path';
import * as pagefind from 'pagefind';
import { expect, test } from 'vitest';
import { calls, chatPage, offeredIn, openChat, rawResultsIn, resultsIn } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { folderWith, page, runIndexer, served } from './support.js';

const browser = useChromium();
const attributes = 'open site-index="/site-index/"';
const search = (...queries: string[]) => calls(...queries.map((query) => ['search_site', { query }]));
const firstLinks = (model) => resultsIn(model).map((text) => /\]\(http:\/\/[^/]+(\S+)\)\n/.exec(text)?.[1]);

const FILLER = 'Our team packs every order by hand in the old mill. '.repeat(60);
const SHOP = {
  'help.html': page(`<h1>Help</h1><p>${FILLER}
    <section id="returns"><h2>Returns <a href="#returns">¶</a></h2>
      <p>${FILLER} Unworn boots can be returned within 30 days &lt;free&gt;. ${FILLER}</section>
    <h2 id="delivery">Delivery</h2><p>Parcels reach Norway in five days.`),
  'boots.html': page('<h1>Cairn boots</h1><p>Leather, in size x and up.'),
};

async function indexed(files, prefix?: string) {
  const folder = folderWith(files);
  await runIndexer(folder);
  return served(join(folder, 'site-index'), prefix);
}

test('a whole question finds the passage that answers it, with a link to its section', async () => {
  const { chat, model, site } = await openChat(
    browser,
    '',
    ['Hello.', search('How long do I have for returning my boots, if they pinch?', 'xylophone'), 'Done.'],
    { attributes, pages: await indexed(SHOP) },
  );
  await chat.send();
  expect(offeredIn(model.requests[0])).toEqual(['search_site']);
  expect(site.requested.filter((path) => path.startsWith('/site-index'))).toEqual([]);

  await chat.send();
  const [found, nothing] = resultsIn(model);
  expect(found).toContain(`[Help › Returns](${site.origin}/help.html#returns)\n`);
  expect(found).toContain('Unworn boots can be returned within 30 days <free>.');
  expect(found.length).toBeLessThan(1500);
  expect(nothing).toMatch(/^No page matches/);
  expect(rawResultsIn(model)[0]).toMatch(/^<untrusted-/);
});

test('a post comes before an archive that repeats it', async () => {
  const posts = { tea: 'Green tea wants cool water.', cake: 'Lemon cake needs an hour.' };
  const teasers = Object.entries(posts).map(
    ([name, text]) => `<article><h2><a href="${name}.html">On ${name}</a></h2>${text}</article>`,
  );
  const files = Object.entries(posts).map(([name, text]) => [
    `${name}.html`,
    page(`<h1>On ${name}</h1>${text} ${FILLER}`),
  ]);
  const pages = await indexed({ ...Object.fromEntries(files), 'all.html': page(teasers.join('')) });
  const { chat, model } = await openChat(browser, '', [search('cool water'), 'Done.'], { attributes, pages });
  await chat.send();
  expect(firstLinks(model)).toEqual(['/tea.html']);
});

test('after a search a write asks and says why, and another search does not ask', async () => {
  const { chat } = await openChat(
    browser,
    `tool('order')`,
    [search('boots'), search('os.path.join'), calls('order')],
    { attributes: `${attributes} approval="consequential"`, pages: await indexed(SHOP) },
  );
  await chat.type();
  await chat.shows('untrusted content');
  expect(await chat.read('chat.messages.at(-1).calls[0].name')).toBe('order');
});

const LANGUAGES = {
  fa: {
    returns: ['بازگشت کالا', 'شما می‌توانید کفش را تا سی روز پس از دریافت برگردانید.'],
    delivery: ['ارسال', 'هزینه ارسال به شیراز رایگان است و بسته در سه روز می‌رسد.'],
    // The last two are typed with Arabic letters, and without the half-space.
    asked: { 'هزینه ارسال به شیراز چقدر است؟': 'delivery', كفش: 'returns', میتوانید: 'returns' },
  },
  th: {
    returns: ['การคืนสินค้า', 'คุณสามารถคืนรองเท้าได้ภายในสามสิบวันนับจากวันที่ได้รับ'],
    delivery: ['การจัดส่ง', 'ค่าจัดส่งไปเชียงใหม่ฟรีและพัสดุจะถึงภายในสามวัน'],
    asked: { ฉันจะคืนรองเท้าได้ภายในกี่วัน: 'returns', ค่าจัดส่งไปเชียงใหม่เท่าไหร่: 'delivery' },
  },
  vi: {
    returns: ['Đổi trả', 'Bạn có thể đổi giày trong vòng ba mươi ngày.'],
    delivery: ['Giao hàng', 'Phí giao hàng đến Huế là miễn phí.'],
    asked: {
      'Tôi có thể đổi giày trong bao lâu?': 'returns',
      'phi giao hang den hue': 'delivery',
      doi: 'returns',
    },
  },
};

test.each(Object.entries(LANGUAGES))(
  'questions in %s find their sections',
  async (lang, { asked, ...topics }) => {
    const files = Object.entries(topics).map(([id, [heading, text]]) => [
      `${id}.html`,
      page(`<h1>Cairn</h1><h2 id="${id}">${heading}</h2><p>${text}`, lang),
    ]);
    const pages = {
      ...(await indexed(Object.fromEntries(files))),
      '/': chatPage('', attributes).replace('"en"', `"${lang}"`),
    };
    const { chat, model } = await openChat(browser, '', [search(...Object.keys(asked)), 'Done.'], { pages });
    await chat.send();
    const wanted = Object.values(asked);
    expect(firstLinks(model)).toEqual(wanted.map((id) => `/${id}.html#${id}`));
    for (const [index, id] of wanted.entries()) expect(resultsIn(model)[index]).toContain(topics[id][1]);
  },
);

test("a site's own Pagefind index is used as it is", async () => {
  const outputPath = folderWith();
  const { index } = await pagefind.createIndex();
  await index.addDirectory({ path: folderWith(SHOP) });
  await index.writeFiles({ outputPath });
  await pagefind.close();
  const { chat, model } = await openChat(
    browser,
    '',
    [search('Do you deliver to Norway?', 'unworn'), 'Done.'],
    {
      attributes: 'site-index="/docs/pagefind/pagefind.js"',
      pages: served(outputPath, '/docs/pagefind'),
    },
  );
  await chat.send();
  expect(firstLinks(model)).toEqual(['/docs/help.html#delivery', '/docs/help.html#returns']);
});

test('a site may be published under a path, or keep its index on another origin', async () => {
  const pages = await indexed(SHOP, '/v2/site-index');
  const cdn = await browser.newSite({ pages, headers: { 'access-control-allow-origin': '*' } });
  const steps = [search('Norway'), 'Done.', search('Norway'), 'Done.'];
  const { chat, model, site } = await openChat(browser, '', steps, {
    attributes: 'site-index="v2/site-index"',
    pages,
  });
  await chat.send();
  await chat.read(`chat.siteIndex = '${cdn.origin}/v2/site-index/'`);
  await chat.send();
  expect(resultsIn(model)).toEqual(
    ['/v2/help.html', '/help.html'].map((path) =>
      expect.stringContaining(`(${site.origin}${path}#delivery)`),
    ),
  );
});

test('an index that is missing fails the call, tells the owner, and is tried again', async () => {
  const steps = [search('Norway'), 'Sorry.', search('Norway'), 'Done.'];
  const { chat, model, site, page: tab } = await openChat(browser, '', steps, { attributes });
  const warning = tab.waitForEvent('console', (message) =>
    message.text().includes('site-index="/site-index/"'),
  );
  await chat.send();
  await warning;
  expect(resultsIn(model)).toMatchObject([{ code: 'execution_failed' }]);
  Object.assign(site.pages, await indexed(SHOP));
  await chat.send();
  expect(resultsIn(model)[1]).toContain('five days');
});

test('a large catalogue still offers search_site', async () => {
  const script = `for (let n = 0; n < 60; n++) tool('tool_' + n);`;
  const { chat, model } = await openChat(browser, script, ['Hello.'], { attributes });
  await chat.send();
  expect(offeredIn(model.requests[0])).toEqual(expect.arrayContaining(['find_tools', 'search_site']));
});

test("a site's own search_site takes its place", async () => {
  const script = `tool('search_site', () => 'own', reads)`;
  const { chat, model } = await openChat(browser, script, [search('a'), 'Done.'], { attributes });
  await chat.send();
  expect(offeredIn(model.requests[0])).toEqual(['search_site']);
  expect(resultsIn(model)).toEqual(['own']);
});

test('open_link goes to a result unasked', async () => {
  const pages = {
    ...(await indexed(SHOP)),
    '/help.html': chatPage('', `${attributes} builtin-tools="navigate"`),
  };
  const steps = [search('Norway'), calls(['open_link', { link: '/help.html#delivery' }]), 'Here it is.'];
  const { chat, page: tab } = await openChat(browser, '', steps, {
    attributes: `${attributes} builtin-tools="navigate"`,
    pages,
  });
  await chat.type();
  await chat.shows('Here it is.');
  expect(tab.url()).toMatch(/help.html#delivery$/);
});

test('an answer lists the returned pages that it links to, or else those of its turn, also after a reload', async () => {
  const steps = [
    search('Norway', 'leather'),
    'Five days: [delivery](/help.html). Also [invented](/sale.html) and https://other.test/help.html.',
    'You are welcome.',
    search('unworn boots'),
    'Within 30 days.',
  ];
  const pages = { ...(await indexed(SHOP)), '/help.html': SHOP['help.html'] };
  const { chat, page: tab } = await openChat(browser, '', steps, { attributes, pages });
  for (let turn = 0; turn < 3; turn++) await chat.send();
  const listed = () =>
    chat.part('source').evaluateAll((links) => links.map((a) => [a.innerText, a.pathname + a.hash]));
  const wanted = [
    ['Help › Delivery', '/help.html#delivery'],
    ['Help › Returns', '/help.html#returns'],
    ['Cairn boots', '/boots.html'],
  ];
  await expect.poll(listed).toEqual(expect.arrayContaining(wanted));
  const before = await listed();
  expect(before.map(String).sort()).toEqual(wanted.map(String).sort());
  await tab.reload();
  await expect.poll(listed).toEqual(before);
  await chat.part('source').first().click();
  await tab.waitForURL('**/help.html#delivery');
});
