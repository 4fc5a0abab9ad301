import type { Execution } from '../../agent/source.js';
import type { Tool } from '../../agent/tool.js';
import { messageOf } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import { builtinTool } from '../builtin/builtin.js';
import type { PageTools } from '../page/page-tools.js';
import { findSections } from './find.js';
import { withIndex } from './pagefind.js';

export const searchTool = (page: PageTools): Tool =>
  builtinTool(page, {
    name: 'search_site',
    title: 'Search the site',
    description:
      "Search all pages of this site, and get the best passages with their URLs. Use it before you answer a question about the site's subject. In your answer, link to the URL that you used.",
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string', description: "A few keywords, in the site's language" } },
      required: ['query'],
    },
    tip: 'Unless this page has the answer, call search_site first. Do not answer from memory.',
    untrusted: true,
    // The query is matched in the browser, and is sent nowhere.
    internal: true,
  });

export async function searchSite(indexUrl: string, query: string, pageUrl: string): Promise<Execution> {
  try {
    const sections = await withIndex(indexUrl, pageUrl, (index) => findSections(index, query));
    return {
      type: 'result',
      failed: false,
      text:
        sections.map(({ title, url, text }) => `Source: [${title}](${url})\n${text}`).join('\n\n') ||
        "No page matches. Try other words, in the site's language.",
      parts: sections.map(({ url, title }) => ({ type: 'source', url, title })),
    };
  } catch (error) {
    warnOnce(
      `site-index="${indexUrl}" could not be searched. It must be the folder that holds pagefind.js, and a Content Security Policy must allow 'wasm-unsafe-eval'. ${messageOf(error)}`,
    );
    return { type: 'threw', message: "The site's search index could not be loaded." };
  }
}
