import { afterEach, expect } from 'vitest';
import { scriptedModel } from '../../src/testing/index.js';
import { chatPage } from '../support/chat.js';
import { useEngine } from '../support/engines.js';
import { startSite } from '../support/site.js';

const HELPERS = `window.part = (name) => chat.shadowRoot.querySelector('[part~=' + name + ']');
  window.box = (element) => element.getBoundingClientRect();`;

/** The built element in any engine, driven by expressions that can use `chat`, `part(name)` and `box(element)`. */
export function useChatIn(engine) {
  const openPage = useEngine(engine);
  const sites = [];
  afterEach(() => Promise.all(sites.splice(0).map((site) => site.close())));

  return async function open({ script = '', steps = [], attributes = 'open', body = '', width = 1000 }) {
    const site = await startSite({
      model: scriptedModel(steps),
      pages: { '/': chatPage(HELPERS + script, attributes, body), '/blank': 'Blank' },
    });
    sites.push(site);
    async function newTab() {
      const page = await openPage(`${site.origin}/blank`);
      await page.setViewport(width, 700);
      await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(width);
      await page.goto(site.origin);
      // oxlint-disable-next-line no-eval
      const run = (code) => page.evaluate((text) => (0, eval)(text), code);
      const poll = (code) => expect.poll(() => run(code).catch(() => undefined));
      await poll(`!!part('input')`).toBe(true);
      return { page, run, poll };
    }
    return { ...(await newTab()), newTab, model: site.model };
  };
}
