import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startSite } from '../support/site.js';
import { allDataIn, folderWith, page, pagesIn, runIndexer } from './support.js';

const failure = (...args: string[]) => runIndexer(...args).catch((error) => error.stderr);
const pathsIn = (index: string) => Object.keys(pagesIn(index)).sort();

async function indexOf(files) {
  const folder = folderWith(files);
  await runIndexer(folder);
  return join(folder, 'site-index');
}

describe('a folder', () => {
  test('its pages are indexed by their addresses, without navigation or pages that opt out', async () => {
    const index = await indexOf({
      'index.html': page(
        '<nav>Menu</nav><main><h1>Tea &amp; "cake"</h1><table><td>a<td>b</table></main>Footer',
      ),
      'why 100%?.html': page('<form>Inside a form</form><p hidden>Unseen'),
      'old/index.html': Buffer.from('<meta charset="windows-1252"><body>Café', 'latin1'),
      'draft.html': page('<meta name="robots" content="noindex, follow">Draft'),
      'none.html': page('<meta name="robots" content="NONE">Draft'),
      'app.html': page('<script>render()</script>'),
      'node_modules/a.html': page('A library'),
      '404.html': page('Not found'),
    });
    expect(pathsIn(index)).toEqual(['/', '/old/', '/why%20100%25%3F.html']);
    expect(pagesIn(index)).toMatchObject({
      '/': { content: expect.stringMatching(/^Tea & "cake"\. a b\.?$/), meta: { title: 'Tea & "cake"' } },
      '/old/': { content: expect.stringMatching(/^Café/) },
      '/why%20100%25%3F.html': {
        content: expect.stringMatching(/^Inside a form\.?$/),
        meta: { title: 'Shop' },
      },
    });
  });

  test('nothing of a private region is in any file', async () => {
    const index = await indexOf({
      'a.html': page(`<div data-webmcp-chat="private"><h1 id="secret1">secret2</h1>
          <img src="secret3.png" alt="secret4"><p data-pagefind-meta="x" data-pagefind-filter="y">secret5
          <main data-pagefind-body data-webmcp-chat="trusted">secret6</main></div>
        <h2 id="open">Public <span data-webmcp-chat=" Private ">secret7</span></h2>
        <p data-webmcp-chat="privat">secret8<p data-webmcp-chat="trusted">Written by the owner`),
      'b.html': '<html data-webmcp-chat="private"><body>secret9',
      'c.html': '<title>secret10</title><body data-webmcp-chat="private">secret11',
    });
    expect(pagesIn(index)['/a.html'].content).toMatch(/Public.*Written by the owner/);
    expect(allDataIn(index)).not.toContain('secret');
  });

  test('indexing again leaves nothing of what has become private', async () => {
    const index = await indexOf({ 'a.html': page('Open <b>secret</b>') });
    expect(allDataIn(index)).toContain('secret');
    writeFileSync(join(index, '../a.html'), page('Open <b data-webmcp-chat="private">secret</b>'));
    await runIndexer(join(index, '..'));
    expect(allDataIn(index)).not.toContain('secret');
  });

  test('a mistake is named, and no other file is touched', async () => {
    const folder = folderWith({ 'a.html': page('One'), 'b.html': page('Two') });
    const messages = await Promise.all([
      failure(),
      failure('example.test'),
      failure(folder, '--out', folder),
      failure(folder, '--max-pages', '1'),
      failure(folder, '--max-pages', 'lots'),
      failure(folderWith({ 'a.txt': 'Text' })),
    ]);
    expect(messages).toEqual(
      [
        'Name one folder or URL',
        'must start with https://',
        'did not write',
        'has 2 pages, and the limit is 1',
        'not "lots"',
        'has no HTML page with text',
      ].map((text) => expect.stringContaining(text)),
    );
    expect(existsSync(join(folder, 'a.html'))).toBe(true);
  });
});

describe('a running site', () => {
  async function siteWith(pages = {}) {
    const site = await startSite({ pages });
    onTestFinished(() => site.close());
    return site;
  }
  const redirect = (location: string) => () => new Response(null, { status: 302, headers: { location } });
  const links = (...addresses: string[]) => addresses.map((href) => `<a href="${href}">Link</a>`).join(' ');

  test('its sitemaps and links are followed, and no request leaves its origin', async () => {
    const [site, other] = await Promise.all([siteWith(), siteWith({ '/': page('Elsewhere') })]);
    const sitemap = (kind, ...urls) =>
      `<${kind}>${urls.map((url) => `<loc>${url}</loc>`).join('')}</${kind}>`;
    site.pages = {
      '/robots.txt': `User-agent: *\nDisallow: /admin\nSitemap: ${site.origin}/maps.xml\nSitemap: ${other.origin}/map.xml`,
      '/maps.xml': sitemap('sitemapindex', `${site.origin}/map.gz`, `${other.origin}/map.xml`),
      '/map.gz': () =>
        new Response(gzipSync(sitemap('urlset', `${site.origin}/unlinked?a=1&amp;b=2`, other.origin))),
      '/': page(`Home <nav>${links('/moved', '/away', '/admin', '/copy', '/broken', '/dead', '/data.json')}</nav>
        ${links('/list?sort=1#top', other.origin, `${site.origin}@${new URL(other.origin).host}/`, 'mailto:a@b.test')}
        <a rel="nofollow" href="/buy">Buy</a><p data-webmcp-chat="private">${links('/account')}`),
      '/unlinked': page('Only in the sitemap'),
      '/moved': redirect('/new'),
      '/new': page('Moved here'),
      '/copy': redirect('/new?from=copy'),
      '/list': page('<link rel="canonical" href="/list">A list'),
      '/away': redirect(other.origin),
      '/data.json': '{}',
      '/broken': () => new Response(null, { status: 500 }),
    };
    const out = folderWith();
    const { stderr } = await runIndexer(site.origin, '--out', out);
    expect(pathsIn(out)).toEqual(['/', '/list', '/new', '/unlinked?a=1&b=2']);
    expect(other.requested).toEqual([]);
    expect(site.requested.filter((path) => /admin|buy|account/.test(path))).toEqual([]);
    expect(stderr).toBe(`Left out ${site.origin}/broken: the server answered 500.\n`);
  });

  test('an endless site stops at the limit, and a crawl stays under the given folder', async () => {
    const site = await siteWith({
      '/docs': redirect('/docs/'),
      '/docs/': (request) => {
        const day = Number(new URL(request.url).searchParams.get('day'));
        return page(`Day ${day} ${links(`?day=${day + 1}`, '/shop')}`);
      },
    });
    const out = folderWith();
    const { stderr } = await runIndexer(`${site.origin}/docs`, '--out', out, '--max-pages', '3');
    expect(pathsIn(out)).toEqual(['/docs/', '/docs/?day=1', '/docs/?day=2']);
    expect(stderr).toContain('Stopped at 3 addresses');
    expect(site.requested).not.toContain('/shop');
  });

  test('a first page that cannot be used says why', async () => {
    const other = await siteWith();
    const site = await siteWith({
      '/away': redirect(other.origin),
      '/loop': redirect('/loop'),
      '/data.json': '{}',
      '/admin': page('Admin'),
      '/robots.txt': 'User-agent: *\nDisallow: /admin',
    });
    const causes = {
      '/away': `redirects to ${other.origin}`,
      '/loop': 'keeps redirecting',
      '/data.json': 'is not an HTML page',
      '/admin': 'robots.txt forbids',
      '/none': 'the server answered 404',
    };
    for (const [path, cause] of Object.entries(causes))
      expect(await failure(site.origin + path, '--out', folderWith())).toContain(cause);
    expect(other.requested).toEqual([]);
  });
});
