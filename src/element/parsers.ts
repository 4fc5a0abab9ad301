/** Each reads a setting as people and templates write it. One that cannot be read is named in the console, once. */
import { readKeyword } from '../shared/keyword.js';
import { warnOnce } from '../shared/warn.js';

export const asIs = <Value>(value: Value): Value => value;

export const trimmed = (value: string): string | undefined => `${value}`.trim() || undefined;

/** Frameworks and templates write a false value as text, such as `debug="false"`. */
export const flag = (value: boolean): boolean =>
  !!value && !/^\s*(false|0|no|off|none|null|undefined)\s*$/i.test(`${value}`);

/** Converted with `String`, every object would be the same user. */
export const userId = (value: string): string =>
  typeof value === 'object' ? JSON.stringify(value) : `${value}`.trim();

/** A misspelling gets the last choice, so put the most cautious one there. */
export const oneOf =
  <Choice extends string>(...choices: Choice[]) =>
  (value: Choice, name: string): Choice | undefined =>
    trimmed(value) ? readKeyword(name, `${value}`, choices) : undefined;

/** Some of `choices`, separated by spaces or commas. An attribute that is empty or `true` means all of them. */
export const someOf =
  <Choice extends string>(choices: readonly Choice[]) =>
  (value: string | boolean | readonly string[], name: string): readonly Choice[] => {
    const text = String(value).trim().toLowerCase();
    if (!Array.isArray(value) && /^(true)?$/.test(text)) return choices;
    if (!flag(text as never)) return [];
    const words = text.split(/[\s,]+/);
    for (const word of words)
      if (word && !choices.includes(word as Choice))
        warnOnce(`"${word}" in ${name} is not one of ${choices.join(', ')}.`);
    return choices.filter((choice) => words.includes(choice));
  };

export function wholeNumber(value: number | string, name: string): number | undefined {
  const text = `${value}`.trim();
  // In a whole number, a separator before three digits can only group thousands.
  const number = Number(text.replace(/(?<=\d)[\s,._'](?=\d{3}(\D|$))/g, ''));
  if (number >= 1) return Math.floor(number);
  if (text) warnOnce(`${name}="${value}" is not a plain number of 1 or more; using the default.`);
  return undefined;
}
