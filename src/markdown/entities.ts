/** The common entities. The full table is 12 kB gzipped, so it loads only when another one appears. */
let named: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\xa0' };
let complete = false;

/** Whether `text` may hold an entity that needs `loadEntities`. */
export const needsEntities = (text: string): boolean =>
  !complete && /&(?!(?:amp|lt|gt|quot|apos|nbsp);)[a-z]\w{1,31};/i.test(text);

export async function loadEntities(): Promise<void> {
  named = (await import('character-entities')).characterEntities;
  complete = true;
}

export function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|(\w+));/gi, (entity, digits?: string, name = '') => {
    if (!digits) return Object.hasOwn(named, name) ? named[name]! : entity;
    const code = Number(`0${digits}`);
    return code && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)
      ? String.fromCodePoint(code)
      : '\ufffd';
  });
}
