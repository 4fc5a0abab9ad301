import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright';
import { afterAll, afterEach, expect } from 'vitest';
import { chromiumOptions } from '../../scripts/chromium.js';
import { isWanted } from './engines-wanted.js';
import { startSite, type Site, type SiteOptions } from './site.js';

export type Runtime = 'native' | 'polyfill';

/** For `describe.each(RUNTIMES)('%s', (runtime) => { const browser = useChromium(runtime); … })`. */
export const RUNTIMES: Runtime[] = isWanted('chromium-native') ? ['native', 'polyfill'] : ['polyfill'];

/**
 * One Chromium for the enclosing file or `describe`, launched on first use. What a test opens through it is
 * closed after that test, which fails if a page threw or a site's scripted model refused a request.
 */
export function useChromium(runtime: Runtime = 'polyfill') {
  let launched: Promise<Browser> | undefined;
  const sites: Site[] = [];
  /** Uncaught errors of this test's pages. A test that expects one takes it out. */
  const pageErrors: string[] = [];

  afterEach(async () => {
    const errors = pageErrors.splice(0);
    const refusals = sites.flatMap((site) => site.model.refusals);
    await Promise.all((await launched)?.contexts().map((context) => context.close()) ?? []);
    await Promise.all(sites.splice(0).map((site) => site.close()));
    pageErrors.length = 0;
    expect(errors, 'uncaught errors in the page').toEqual([]);
    expect(refusals, 'requests that the scripted model refused').toEqual([]);
  });
  afterAll(async () => (await launched)?.close());

  /** A blank page in a fresh context. `page.context().newPage()` opens another tab of the same visitor. */
  async function newPage(options?: BrowserContextOptions): Promise<Page> {
    launched ??= chromium.launch(chromiumOptions({ native: runtime === 'native' }));
    const context = await (await launched).newContext(options);
    context.setDefaultTimeout(20_000);
    context.on('weberror', (event) => pageErrors.push(event.error().stack || event.error().message));
    return context.newPage();
  }

  async function newSite(options?: SiteOptions): Promise<Site> {
    const site = await startSite(options);
    sites.push(site);
    return site;
  }

  /** Starts a site, and opens its `path` in a fresh context. */
  async function open({
    path = '/',
    context,
    ...options
  }: SiteOptions & { path?: string; context?: BrowserContextOptions }) {
    const [site, page] = await Promise.all([newSite(options), newPage(context)]);
    await page.goto(site.origin + path);
    return { site, page, model: site.model };
  }

  return { open, newPage, newSite, pageErrors };
}
