/** How a document was loaded. `status` is the HTTP status, or 0 where the browser does not give it. */
export function loadOf(page: Document): { status: number; isReloadOrBack: boolean } {
  const { performance, navigation } = page.defaultView as Pick<Window, 'performance'> & Partial<Window>;
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // A page from the bfcache keeps its first timing entry, so the Navigation API is asked too.
  const types = `${entry?.type} ${navigation?.activation?.navigationType}`;
  return { status: entry?.responseStatus ?? 0, isReloadOrBack: /reload|back|traverse/.test(types) };
}
