/** Goes to a destination and waits for it to show. This runs in the visitor's page. */
import { sleep } from '../../../shared/values.js';
import { watchNavigation } from '../../page/navigation.js';
import { loadOf } from '../../page/page-load.js';
import type { VisitorPage } from '../builtin.js';
import { clickActs } from './acting.js';
import type { Destination } from './destination.js';

/** In milliseconds. */
const WAIT = {
  /** Without a change, after which a page counts as drawn. */
  quiet: 400,
  /** For a page that never stops changing, or a router that has yet to draw anything. */
  drawing: 3000,
  /** For a slow server. */
  leaving: 30_000,
  poll: 25,
};

/** What became of a journey that did not end this document. */
export type Arrival = 'opened' | 'stayed' | 'unknown' | 'new-tab' | 'blocked';

/** Resolves once `isReady` holds and the page has stopped changing. */
export async function whenDrawn(page: Document, isReady: (hasChanged: boolean) => boolean): Promise<void> {
  const started = performance.now();
  let changed: number | undefined;
  let isLeaving = false;
  const watching = new AbortController();
  watchNavigation(page.defaultView!, (sign) => (isLeaving = sign === 'unload'), watching.signal);
  const observer = new MutationObserver(() => (changed = performance.now()));
  observer.observe(page, {
    childList: true,
    characterData: true,
    subtree: true,
    attributeFilter: ['hidden'],
  });
  const isDrawn = () =>
    isReady(changed !== undefined) &&
    performance.now() - (changed ?? started) > WAIT.quiet &&
    !page.querySelector('[aria-busy=true]');
  do await sleep(WAIT.poll);
  while (
    performance.now() - started < (isLeaving ? WAIT.leaving : WAIT.drawing) &&
    (isLeaving || !isDrawn())
  );
  observer.disconnect();
  watching.abort();
}

export async function statusWhenDrawn(page: Document, isReady: () => boolean): Promise<number> {
  await whenDrawn(page, isReady);
  return loadOf(page).status;
}

function openTab(page: Document, url: URL): Arrival {
  // With `noopener`, a blocked tab could not be told from an opened one.
  const tab = page.defaultView!.open(url, '_blank');
  if (tab) tab.opener = null;
  return tab ? 'new-tab' : 'blocked';
}

export async function travel(visitorPage: VisitorPage, { url, link, kind }: Destination): Promise<Arrival> {
  const page = visitorPage.document;
  const acts = !!link && clickActs(link);
  if (kind === 'outside' && !acts) return openTab(page, url);
  if (kind === 'section') {
    if (url.hash) page.location.assign(url);
    return 'opened';
  }
  const from = page.URL;
  // It watches from before the click, since a router may draw at once.
  let isChanged = false;
  const drawn = whenDrawn(page, (hasChanged) => (isChanged = hasChanged) && (acts || page.URL !== from));
  if (acts || !visitorPage.route(url.href)) {
    // Any router hears a click on its own link.
    const element = link?.element as HTMLAnchorElement | undefined;
    const staysInTab =
      element?.ownerDocument === page && !element.target && !page.querySelector('base[target]');
    if (element?.isConnected && element.href === url.href && (acts || staysInTab)) element.click();
    else page.location.assign(url);
  }
  await drawn;
  if (page.URL !== from) return 'opened';
  // The page's script may have acted, or the visitor may have cancelled its dialog.
  return acts && !isChanged && !link.element.matches('[download]') ? 'unknown' : 'stayed';
}
