import type { Texts } from './types.js';

export const LANGUAGES: Record<string, () => Promise<{ default: Texts }>> = {
  ar: () => import('./ar.js'),
  de: () => import('./de.js'),
  es: () => import('./es.js'),
  fa: () => import('./fa.js'),
  fr: () => import('./fr.js'),
  ja: () => import('./ja.js'),
  pt: () => import('./pt.js'),
  th: () => import('./th.js'),
  vi: () => import('./vi.js'),
  zh: () => import('./zh.js'),
};

/** `lang` as a locale for `Intl`, which throws on a tag that is not valid. */
export function localeOf(lang: string): string {
  try {
    return Intl.getCanonicalLocales(lang.replaceAll('_', '-'))[0]!;
  } catch {
    return 'en';
  }
}

/** A page's first `toLocaleString` takes over 10 ms, and a small number in English does not need it. */
export const formatNumber = (value: number, lang: string): string =>
  value < 1000 && lang === 'en' ? `${value}` : value.toLocaleString(localeOf(lang));

/** Puts values in place of a text's `{names}`. Numbers are written as `lang` writes them. */
export const fill = (text: string, values: Record<string, string | number>, lang: string): string =>
  text.replace(/\{(\w+)\}/g, (whole, name: string) => {
    const value = values[name] ?? whole;
    return typeof value === 'number' ? formatNumber(value, lang) : value;
  });
