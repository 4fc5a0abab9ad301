/** Reads settings as people type them. One that cannot be read is named in the console, once. */
import { parseJson } from './shared/values.js';
import { warnOnce } from './shared/warn.js';
import { parseOrigins } from './sources/page/origins.js';

export function readNumber(name: string, value: number | string | null | undefined): number | undefined {
  const text = String(value ?? '').trim();
  if (!text) return undefined;
  // These settings are whole numbers, so a separator before three digits can only group thousands.
  const number = Number(text.replace(/(?<=\d)[\s,._'](?=\d{3}(\D|$))/g, ''));
  if (number >= 1) return Math.floor(number);
  warnOnce(`${name}="${value}" is not a plain number of 1 or more; using the default.`);
  return undefined;
}

/** A list as a Python or JavaScript template prints it: `['A', "B's"]`. */
const quotedList = (text: string) =>
  /^\s*\[\s*['"]/.test(text) && Array.from(text.matchAll(/(['"])(.*?)\1\s*[,\]]/g), (match) => match[2]);

export function readSuggestions(value: string | readonly string[] | null | undefined): string[] {
  const list = typeof value === 'string' ? (parseJson(value) ?? quotedList(value)) : (value ?? []);
  const texts = Array.isArray(list) ? list.map(String) : String(value).split(/[|\n]/);
  return texts.map((text) => text.trim()).filter(Boolean);
}

export function readImageOrigins(list: string | readonly string[] | undefined, pageUrl: string): string[] {
  const { origins, refused } = parseOrigins(list ?? 'self', true);
  for (const entry of refused) {
    if (/^self$/i.test(entry)) origins.push(origin, new URL(pageUrl).origin);
    else if (!/^none$/i.test(entry))
      warnOnce(`"${entry}" in image-origins is skipped: write an origin such as https://cdn.example.`);
  }
  return origins;
}
