import { isObject, parseJson, type JsonObject } from '../values.js';
import { MAX_FAULTS, toIssues, type Fault, type Issue } from './issues.js';

const MAX_DEPTH = 100;
/** A string (and its colon, if it is a key), a number, or punctuation. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.eE+-]*)|[[\]{},]/g;

const significantDigits = (number: string) =>
  /[1-9](.*[1-9])?/.exec(number.replace(/e.*|\./gi, ''))?.[0] ?? '';

const isInexact = (number: string) => significantDigits(number) !== significantDigits(String(Number(number)));

/** For showing JSON that someone else runs: a number that would be rounded keeps its digits, as a string. */
export const parseExactly = (text: string) =>
  parseJson(text) &&
  parseJson(
    text.replace(TOKEN, (token, _string, _colon, number?: string) =>
      number && isInexact(number) ? `"${number}"` : token,
    ),
  );

/** What in valid JSON text cannot reach a tool as it is written: a number that would be rounded, or runaway nesting. */
export function faultsInText(text: string): Fault[] {
  const faults: Fault[] = [];
  const path: (string | number)[] = [];
  for (const [token, string, colon, number] of text.matchAll(TOKEN)) {
    const key = path.at(-1);
    if (colon) path[path.length - 1] = JSON.parse(string!) as string;
    else if (token === ',' && typeof key === 'number') path[path.length - 1] = key + 1;
    else if (token === '{' || token === '[') path.push(token === '[' ? 0 : '');
    else if (token === '}' || token === ']') path.pop();
    else if (number && isInexact(number)) {
      const problem = `is ${number.slice(0, 100)}, which a number cannot hold exactly. Write it as a string`;
      if (faults.push({ path: [...path], problem }) === MAX_FAULTS) break;
    }
    if (path.length > MAX_DEPTH) return [{ path: [], problem: `must be nested at most ${MAX_DEPTH} deep` }];
  }
  return faults;
}

/** Reads the arguments that a model wrote. With any issue, the call must not run. */
export function parseArguments(text: string): { input: JsonObject; issues: Issue[] } {
  const outer = text.trim() ? parseJson(text) : null;
  if (outer === null) return { input: {}, issues: [] };
  const [source, value] = typeof outer === 'string' ? [outer, parseJson(outer)] : [text, outer];
  if (!isObject(value))
    return { input: {}, issues: toIssues([{ path: [], problem: 'must be one valid JSON object' }]) };
  const issues = toIssues(faultsInText(source));
  return { input: issues.length ? {} : value, issues };
}
