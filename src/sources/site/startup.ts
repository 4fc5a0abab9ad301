/** The site's list says which tools a page will have, so a turn that arrives there need not wait for others. */
import type { Tool } from '../../agent/tool.js';
import { sleep } from '../../shared/values.js';
import { documentOf, pageDocument } from '../page/frames.js';
import { isAt } from '../page/navigation.js';
import type { PageTools } from '../page/page-tools.js';

const POLL_INTERVAL = 15;

/** The list cannot name a frame's tools. */
const mayHaveFramedTools = (page: PageTools) =>
  page.fromOrigins.origins.length > 0 ||
  !!page.host ||
  Array.from(pageDocument().defaultView!).some((frame) => frame !== window && documentOf(frame));

/** Ends the wait on a new page once it has every tool that is listed for it. `listed` is by key. */
export async function watchStartup(page: PageTools, listed: Map<string, Tool>): Promise<void> {
  const { pageUrl, settling } = page;
  const here = new URL(pageUrl);
  const expected = [...listed.values()].filter((tool) => isAt(here, new URL(tool.page!)));
  const isStarting = () => settling.isNewPage && page.pageUrl === pageUrl;

  for (; isStarting(); await sleep(POLL_INTERVAL)) {
    const tools = (await page.list()).filter(({ debugging }) => !debugging);
    // A list that lacks one of the page's tools may also lack one that is still to come.
    if (!isStarting() || tools.some(({ key }) => !listed.has(key)) || mayHaveFramedTools(page)) return;
    const hasAll = tools.length > 0 && expected.every(({ key }) => page.discovery.listing.entries.has(key));
    if (hasAll && pageDocument().readyState !== 'loading') return settling.endStartup();
  }
}
