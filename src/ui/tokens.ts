/** Every public custom property. docs/theming.md describes them. */
export const TOKENS: readonly string[] = [
  'accent',
  'on-accent',
  'background',
  'text',
  'muted',
  'surface',
  'border',
  'danger',
  'color-scheme',
  'font-family',
  'font-size',
  'radius',
  'shadow',
  'width',
  'height',
  'launcher-size',
  'bottom',
  'start',
  'end',
].map((name) => `--webmcp-chat-${name}`);

/** The tokens in force on an element, with the page's colour scheme, for passing into a frame, whose `rem` may differ. */
export function readTheme(element: Element): Record<string, string> {
  const style = getComputedStyle(element);
  const theme: Record<string, string> = {};
  if (style.colorScheme !== 'normal') theme['--webmcp-chat-color-scheme'] = style.colorScheme;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const token of TOKENS) {
    const value = style.getPropertyValue(token).trim();
    if (value)
      theme[token] = value.replace(/(\d*\.?\d+)rem\b/gi, (_, size: string) => `${Number(size) * rem}px`);
  }
  return theme;
}
