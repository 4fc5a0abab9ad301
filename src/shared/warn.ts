const warned = new Set<string>();

/** For the site's owner. */
export function warnOnce(text: string): void {
  if (!warned.has(text)) console.warn(`webmcp-chat: ${text}`);
  warned.add(text);
}
