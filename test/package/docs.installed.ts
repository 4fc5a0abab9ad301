import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { devDependencies } from '../../package.json';
import { useChromium } from '../support/chromium.js';
import { BLOCKS, isExcerpt, PAGES, tokensOf } from './docs.js';
import { element, namesOf } from './manifest.js';
import { CHECKOUT, sh, typeCheck, writeFiles } from './programs.js';

/** What the snippets import besides the package. */
const SNIPPET_PACKAGES = {
  '@ag-ui/core': devDependencies['@ag-ui/core'],
  '@ag-ui/encoder': devDependencies['@ag-ui/encoder'],
  '@hono/node-server': '^1',
  '@playwright/test': devDependencies.playwright,
  '@types/express': '^5',
  '@types/node': devDependencies['@types/node'],
  ai: devDependencies.ai,
  hono: '^4',
  vitest: devDependencies.vitest,
};

const GLOBAL_ATTRIBUTES = ['class', 'dir', 'hidden', 'id', 'style'];

const browser = useChromium();

describe('snippets', () => {
  const folder = join(inject('projects').tarball, 'snippets');

  /** Each block as a file whose name tells the page and the block. */
  const filesOf = (languages: string[]) =>
    Object.fromEntries(
      BLOCKS.filter((block) => languages.includes(block.lang) && !isExcerpt(block)).map(
        ({ page, number, lang, text }) => [`${page}-block-${number}.${lang}`, text],
      ),
    );

  beforeAll(async () => {
    writeFiles(folder, { 'package.json': { type: 'module', dependencies: SNIPPET_PACKAGES } });
    await sh('npm install --prefer-offline --ignore-scripts --legacy-peer-deps', folder);
  });

  test.each([
    { languages: ['ts', 'tsx'], options: {} },
    // Plain JavaScript has no short way to give a type, or to say that an element is there.
    { languages: ['js', 'jsx'], options: { strict: false, allowJs: true, checkJs: true } },
  ])('each $languages block compiles against the installed package', async ({ languages, options }) => {
    const files = filesOf(languages);
    expect(Object.keys(files)).not.toEqual([]);
    // A snippet may count on the page having loaded the element.
    const program = { ...files, 'page.ts': `import 'webmcp-chat';` };
    const all = { types: ['node'], skipLibCheck: true, jsx: 'preserve', ...options };
    expect(await typeCheck(join(folder, languages[0]), program, all)).toBe('');
  });
});

test('no block escapes the checks under another name for its language', () => {
  expect(BLOCKS.filter(({ lang }) => /^(javascript|typescript|[cm][jt]s|[jt]sx? .*)$/i.test(lang))).toEqual(
    [],
  );
});

test("each framework's block is an excerpt of its demo app", async () => {
  const unindented = (text: string) => text.replaceAll(/^ +/gm, '');
  const paths = (await sh('git ls-files demo/frameworks', CHECKOUT)).trim().split('\n');
  const sources = paths.map((path) => unindented(readFileSync(path, 'utf8')));
  const excerpts = BLOCKS.filter(isExcerpt).map(({ text }) => unindented(text));
  expect(excerpts).not.toEqual([]);
  expect(excerpts.filter((text) => !sources.some((source) => source.includes(text)))).toEqual([]);
});

test('the html blocks use only attributes and slots that the manifest has', async () => {
  const markup = BLOCKS.filter((block) => block.lang === 'html' && !isExcerpt(block)).map(({ text }) => text);
  const page = await browser.newPage();
  const used = await page.evaluate((blocks) => {
    const chats = blocks.flatMap((html) => [
      ...Document.parseHTMLUnsafe(html).querySelectorAll('webmcp-chat'),
    ]);
    return {
      attributes: chats.flatMap((chat) => chat.getAttributeNames()),
      slots: chats.flatMap((chat) => [...chat.children].map((child) => child.slot)),
    };
  }, markup);
  const known = [...namesOf(element.attributes), ...GLOBAL_ATTRIBUTES];
  expect(used.attributes).toContain('endpoint');
  expect(used.attributes.filter((name) => !known.includes(name))).toEqual([]);
  expect(used.slots.filter((name) => !namesOf(element.slots).includes(name))).toEqual([]);
});

function anchorsOf(page: string) {
  const slugger = new GithubSlugger();
  const plain = ({ tokens, text }) => tokens?.map(plain).join('') ?? text;
  return tokensOf(page, 'heading').map((heading) => slugger.slug(plain(heading)));
}

test.each(PAGES)('the relative links and anchors of %s resolve', (page) => {
  const inHtml = tokensOf(page, 'html').flatMap(({ text }) => [
    ...text.matchAll(/(?:href|src|srcset)="(.+?)"/g),
  ]);
  const links = [...tokensOf(page, 'link', 'image').map(({ href }) => href), ...inHtml.map(([, url]) => url)];
  const broken = links.filter((link) => {
    if (URL.canParse(link)) return false;
    const [path, anchor] = link.split('#').map(decodeURIComponent);
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && target.endsWith('.md') && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
