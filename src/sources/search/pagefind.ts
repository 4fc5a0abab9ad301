/** Opens a Pagefind index through the script that was published with it. */

/** One page's text and anchors. Positions count words. */
export interface Fragment {
  url: string;
  /** The path as it was indexed. */
  raw_url: string;
  /** The text, with `<` and `>` escaped. Zero-width spaces part the words of scripts that have no spaces. */
  raw_content: string;
  /** `root` is set by `webmcp-chat index`: where the paths start from, relative to the index. */
  meta: { title?: string; root?: string };
  anchors: { element: string; id: string; text?: string; location: number }[];
}

export interface Match {
  id: string;
  score: number;
  /** The positions at which the page has the word. */
  words: number[];
  data(): Promise<Fragment>;
}

export interface SiteIndex {
  /** Pagefind searches the pages that are in the language of this one. */
  language: string;
  search(word: string): Promise<Match[]>;
  urlOf(fragment: Fragment): URL | undefined;
}

interface Pagefind {
  search(term: string): Promise<{ results: Match[] }>;
  destroy?(): Promise<void>;
}

let opened: { key: string; module: Promise<Pagefind> } | undefined;
let openings = 0;

function close() {
  opened?.module.then((module) => module.destroy?.()).catch(() => {});
  opened = undefined;
}

/** `address` is the index's folder, or a script or the entry file in it. */
export async function withIndex<Result>(
  address: string,
  pageUrl: string,
  use: (index: SiteIndex) => Promise<Result>,
): Promise<Result> {
  const folder = new URL(address, document.baseURI);
  folder.pathname = folder.pathname.replace(/\/(?:pagefind[\w-]*\.js(?:on)?)?$|$/, '/');
  const language = document.documentElement.lang.toLowerCase();
  const key = `${folder.href} ${language}`;
  if (opened?.key !== key) {
    close();
    // The query gives us an instance apart from the site's own search box, and a fresh one after a failure.
    const script = new URL(`pagefind.js?webmcp-chat=${openings++}`, folder).href;
    opened = {
      key,
      module: import(/* @vite-ignore */ /* webpackIgnore: true */ script) as Promise<Pagefind>,
    };
  }
  try {
    const pagefind = await opened.module;
    return await use({
      language,
      search: async (word) => (await pagefind.search(word)).results,
      urlOf: (fragment) => urlOf(fragment, folder, new URL(pageUrl)),
    });
  } catch (error) {
    close();
    throw error;
  }
}

function urlOf({ url, raw_url: path, meta: { root } }: Fragment, folder: URL, page: URL): URL | undefined {
  // An index that is served from elsewhere still lists this site's pages.
  const address =
    folder.origin !== page.origin ? path : root ? new URL(root, folder).href + path.slice(1) : url;
  const whole = URL.canParse(address, page.origin) ? new URL(address, page.origin) : undefined;
  return whole && /^https?:$/.test(whole.protocol) ? whole : undefined;
}
