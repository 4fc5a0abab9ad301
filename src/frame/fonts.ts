/** A frame has none of its host's web fonts, so the host sends it the files of those that the theme names. */
export interface FontFile {
  family: string;
  data: ArrayBuffer;
  descriptors: FontFaceDescriptors;
}

const MAX_FILES = 12;

/** A style sheet from another origin cannot be read, unless its link has `crossorigin`. */
function fontRules(sheet: CSSStyleSheet | null): CSSFontFaceRule[] {
  try {
    return [...sheet!.cssRules].flatMap((rule) =>
      rule instanceof CSSImportRule
        ? fontRules(rule.styleSheet)
        : rule instanceof CSSFontFaceRule
          ? rule
          : [],
    );
  } catch {
    return [];
  }
}

const unquoted = (name: string) => name.trim().replace(/^["']|["']$/g, '');

async function fetchFont({ style, parentStyleSheet }: CSSFontFaceRule): Promise<FontFile> {
  const value = (name: string) => style.getPropertyValue(name) || undefined;
  const urls = Array.from(value('src')!.matchAll(/url\("?([^")]+)/g), (match) => match[1]!);
  const url = urls.find((each) => each.includes('woff')) ?? urls[0]!;
  const response = await fetch(new URL(url, parentStyleSheet?.href ?? document.baseURI));
  return {
    family: unquoted(value('font-family')!),
    data: await response.arrayBuffer(),
    descriptors: {
      weight: value('font-weight'),
      style: value('font-style'),
      unicodeRange: value('unicode-range'),
    },
  };
}

/** `families` is a CSS list. A file that cannot be fetched is left out. */
export async function fontFiles(families: string): Promise<FontFile[]> {
  const wanted = families.toLowerCase().split(',').map(unquoted);
  const rules = [...document.styleSheets]
    .flatMap(fontRules)
    .filter(({ style }) => wanted.includes(unquoted(style.getPropertyValue('font-family')).toLowerCase()));
  // Font services list the Latin subset last.
  const files = await Promise.allSettled(rules.slice(-MAX_FILES).map(fetchFont));
  return files.flatMap((file) => (file.status === 'fulfilled' ? file.value : []));
}
