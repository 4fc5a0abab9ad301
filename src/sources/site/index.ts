import type { ToolSource } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import { messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import type { PageTools } from '../page/page-tools.js';

/** After a failure. Trying at each step would make every one wait for a server that has stalled. */
const RETRY_DELAY = 30_000;

/** The tools of the site's other pages, from the list at `site-tools`. The agent goes to a page to run one. */
export function siteTools(listUrl: () => string | undefined, page: PageTools): ToolSource {
  let loaded: { url: string; tools: Promise<Tool[]> } | undefined;
  const load = (url: string) =>
    import('./list.js')
      .then(({ fetchList }) => fetchList(url, page))
      .catch((error: unknown) => {
        warnOnce(
          `site-tools="${url}" could not be used, so only this page's tools are offered: ${messageOf(error)}`,
        );
        setTimeout(() => (loaded = undefined), RETRY_DELAY);
        return [];
      });

  return {
    async listSettled() {
      const url = listUrl();
      if (!url) return [];
      if (loaded?.url !== url) loaded = { url, tools: load(url) };
      return loaded.tools;
    },
    execute: async () => ({ type: 'unavailable' }),
  };
}
