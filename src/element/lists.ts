import { parseJson } from '../shared/values.js';
import { warnOnce } from '../shared/warn.js';
import { parseOrigins } from '../sources/page/origins.js';
import type { Parsed } from './settings.js';

/** A list as a Python or JavaScript template prints it: `['A', "B's"]`. */
const quotedList = (text: string) =>
  /^\s*\[\s*['"]/.test(text) && Array.from(text.matchAll(/(['"])(.*?)\1\s*[,\]]/g), (match) => match[2]);

export function readSuggestions(value: Parsed['suggestions'] = []): string[] {
  const list = typeof value === 'string' ? (parseJson(value) ?? quotedList(value)) : value;
  const texts = Array.isArray(list) ? list.map(String) : String(value).split(/[|\n]/);
  return texts.map((text) => text.trim()).filter(Boolean);
}

export function readImageOrigins(list: Parsed['imageOrigins'], pageUrl: string): string[] {
  const { origins, refused } = parseOrigins(list, true);
  for (const entry of refused) {
    if (/^self$/i.test(entry)) origins.push(origin, new URL(pageUrl).origin);
    else if (!/^none$/i.test(entry))
      warnOnce(`"${entry}" in image-origins is skipped: write an origin such as https://cdn.example.`);
  }
  return origins;
}
