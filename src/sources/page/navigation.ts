export type NavigationSign = 'unload' | 'stay';

/** A change of the query alone is a filter or a search, and brings no other tools. */
export const routeOf = (url: string): string => url.replace(/\?[^#]*/, '');

/** Whether the visitor is on the wanted page. A query or fragment counts only if the wanted URL has one. */
export const isAt = (current: URL, wanted: URL): boolean =>
  current.pathname.replace(/\/$/, '') === wanted.pathname.replace(/\/$/, '') &&
  [current.search, ''].includes(wanted.search) &&
  [current.hash, ''].includes(wanted.hash);

/** Tells when a document starts to leave, which is well before `pagehide`. */
export function watchNavigation(
  view: Window,
  report: (sign: NavigationSign) => void,
  signal: AbortSignal,
): void {
  const { navigation } = view as Partial<Pick<Window, 'navigation'>>;
  const options = { signal };
  const stay = () => report('stay');
  view.addEventListener('pageshow', stay, options);
  view.addEventListener('beforeunload', () => report('unload'), options);
  navigation?.addEventListener(
    'navigate',
    ({ destination, downloadRequest }) => {
      if (!destination.sameDocument && downloadRequest == null && destination.url.startsWith('http'))
        report('unload');
    },
    options,
  );
  // A router took the navigation over, or something cancelled it.
  navigation?.addEventListener('currententrychange', stay, options);
  navigation?.addEventListener('navigateerror', stay, options);
}
