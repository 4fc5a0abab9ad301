import type { ToolSource } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import { lazy } from '../../shared/lazy.js';
import type { PageTools } from '../page/page-tools.js';

const load = lazy(() => import('./tool.js'));

/** `search_site`, over the index at `site-index`. The index is first fetched by a call. */
export function siteSearch(indexUrl: () => string | undefined, page: PageTools): ToolSource {
  let tool: Tool | undefined;
  return {
    listSettled: async () =>
      indexUrl()
        ? load().then(
            ({ searchTool }) => [(tool ??= searchTool(page))],
            // The next step tries again.
            () => [],
          )
        : [],
    async execute(_, { query }) {
      const url = indexUrl();
      return url ? (await load()).searchSite(url, query as string, page.pageUrl) : { type: 'unavailable' };
    },
  };
}
