/** Keeps a margin as wide as the docked panel on the page's root, for as long as the panel is open. */
export function makeRoom(panel: HTMLElement, signal: AbortSignal): void {
  const sheet = new CSSStyleSheet();
  const observer = new ResizeObserver(() => {
    const { left, width } = panel.getBoundingClientRect();
    // On a phone it is the usual sheet.
    const isDocked = panel.matches('.docked.open') && getComputedStyle(panel).getPropertyValue('--_docks');
    const margin = `margin-${left > 1 ? 'right' : 'left'}:${width}px`;
    sheet.replaceSync(isDocked ? `@media screen{:root{${margin}}}` : '');
  });
  if (signal.aborted) return;
  document.adoptedStyleSheets.push(sheet);
  observer.observe(panel);
  signal.addEventListener('abort', () => {
    observer.disconnect();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}
