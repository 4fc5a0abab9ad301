import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, test } from 'vitest';
import { ENGINES } from '../support/engines.js';
import { A, B, C, page, POLYFILL, sites, useDocuments } from './harness.js';

const FORM = '<form toolname=form tooldescription=d></form>';
const [site] = sites;
const chunks = () => site.requested.flatMap((path) => path.match(/chunks\/.*(frames|forms)-/)?.[1] ?? []);

Object.assign(site.pages, {
  '/twice': page(`${POLYFILL}<script>first = document.modelContext; register({ name: 'early' })</script>
    <script type="module" src="/webmcp-chat/lib/polyfill/index.js"></script>${POLYFILL}${FORM}`),
  '/taken': page(`<script>document.modelContext = 'theirs'</script>${POLYFILL}${FORM}`),
  '/with-form': page(POLYFILL + FORM),
  '/strict': () =>
    new Response(
      `<!doctype html><script src="${C}/webmcp-chat/polyfill.js?v=1/2"></script>${FORM}<iframe src="/with-tool"></iframe>`,
      {
        headers: {
          'content-type': 'text/html',
          'content-security-policy': `default-src 'self' ${C}; require-trusted-types-for 'script'`,
        },
      },
    ),
  '/with-tool': page(`${POLYFILL}<script>register({ name: 'framed' })</script>`),
});
beforeEach(() => void (site.requested.length = 0));

test('importing the polyfill on a server does nothing', async () => {
  const before = Object.keys(globalThis);
  await import('../../src/polyfill/index.js');
  expect(Object.keys(globalThis)).toEqual(before);
});

test('the classic script is at most 2.25 kB gzipped', () => {
  expect(gzipSync(readFileSync('dist/polyfill.js'), { level: 9 }).length).toBeLessThanOrEqual(2250);
});

describe.each(ENGINES.filter(({ native }) => !native))('$name', (engine) => {
  const open = useDocuments(engine);

  test('loads the frame and form parts only once the page has a frame or a form', async () => {
    const top = await open();
    await top.run(() => document.body.insertAdjacentHTML('beforeend', '<form><input name=q></form>'));
    await top.register('own', [B]);
    expect([await top.names(B), await top.call('own'), chunks()]).toEqual([['own'], 'own', []]);

    await top.run(() => document.forms[0].setAttribute('toolname', 'late'));
    await expect.poll(chunks).toEqual(['forms']);
    await top.addFrame(`${B}/bare`);
    await top.addFrame(`${C}/bare`);
    await expect.poll(chunks).toEqual(['forms', 'frames']);
  });

  test('does not search the document for every change of a busy page', async () => {
    const top = await open();
    const searches = await top.run(async () => {
      let searches = 0;
      document.querySelector = () => (searches++, null);
      for (let i = 0; i < 1000; i++) await Promise.resolve(document.body.append(document.createElement('p')));
      const during = searches;
      await until(() => searches);
      return [during, searches];
    });
    expect(searches).toEqual([0, 1]);
  });

  test('works without a part that failed to load, and loads it later', async () => {
    const path = `/webmcp-chat/${readFileSync('dist/polyfill.js', 'utf8').match(/chunks\/[\w-]*forms[\w-]*\.js/)[0]}`;
    site.pages[path] = () => new Response(null, { status: 503 });
    const top = await open(`${A}/with-form`);
    await top.register('own');
    const during = await top.names();
    delete site.pages[path];
    expect(during).toEqual(['own']);
    await expect.poll(() => top.names()).toEqual(['form', 'own']);
  });

  test('a frame that leaves the origin before the parts arrive causes no error', async () => {
    const top = await open();
    const paths = readFileSync('dist/polyfill.js', 'utf8').match(/chunks\/[\w-]+\.js/g);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    for (const path of paths) site.pages[`/webmcp-chat/${path}`] = () => held;
    await top.run(() => void (window.onerror = window.onunhandledrejection = () => log.push('uncaught')));

    const child = await top.addFrame(`${A}/bare`);
    await child.run((form) => document.body.insertAdjacentHTML('beforeend', form), FORM);
    await top.run(
      (name, url) =>
        new Promise((resolve) => {
          iframes[name].contentDocument.modelContext.getTools().catch(() => {});
          iframes[name].onload = () => resolve(true);
          iframes[name].src = url;
        }),
      child.name,
      `${B}/bare`,
    );
    release();
    await top.addFrame(`${A}/with-form`);
    await expect.poll(() => top.names()).toEqual(['form']);
    expect(await top.log()).not.toContain('uncaught');
  });

  test('several copies on a page share one context', async () => {
    const top = await open(`${A}/twice`);
    expect(await top.run(() => first === document.modelContext)).toBe(true);
    expect([await top.names(), chunks()]).toEqual([['early', 'form'], ['forms']]);
  });

  test('leaves an existing modelContext alone', async () => {
    const top = await open(`${A}/taken`);
    expect([await top.run(() => document.modelContext), chunks()]).toEqual(['theirs', []]);
  });

  // Loopback is always secure, so a data: frame stands in. Firefox counts that as secure too.
  test.skipIf(engine.name === 'firefox')('installs nothing outside a secure context', async () => {
    const top = await open();
    const script = `<script src="${A}/webmcp-chat/polyfill.js"></script>`;
    const report = `<script>top.postMessage([isSecureContext, 'modelContext' in document].join(), '*')</script>`;
    await top.addFrame(`data:text/html,${encodeURIComponent(script + report)}`);
    await expect.poll(() => top.run(() => overheard)).toContain('false,false');
  });

  test('loads its parts from another origin under a strict Content-Security-Policy', async () => {
    const { page } = await open(`${A}/strict`);
    const listed = () =>
      page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name));
    expect(await listed()).toEqual(['form', 'framed']);
  });
});
