import { warnOnce } from './warn.js';

/** The first choice is the default. A misspelling gets the last, which is the most cautious. */
export function readKeyword<Choice extends string>(
  name: string,
  value: string | null | undefined,
  choices: Choice[],
): Choice {
  const word = (value?.trim().toLowerCase() || choices[0]) as Choice;
  if (choices.includes(word)) return word;
  warnOnce(`${name}="${value}" is not one of ${choices.join(', ')}; using "${choices.at(-1)}".`);
  return choices.at(-1)!;
}
