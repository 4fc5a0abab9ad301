import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'dotenv';
import { CliError } from '../shared/cli-error.js';

const NEXT_ENTRY = /^\s*(?:export\s+)?(?:[\w.-]+[ \t]*=|(?:PORT|[A-Z]+_\w+): |\[\w+\])/m;
/** In prose, a `#` starts a comment only after the closing quote, or in place of a value. */
const PROSE_COMMENT = /^([ \t]*(?:"(?:\\"|[^"])*"|'[^']*'|`[^`]*`)?)[ \t]+#.*/;
/** The values that people wrap over several lines. */
const WRAPPED = ['RELAY_INSTRUCTIONS', 'RELAY_ALLOWED_ORIGINS'];

/** The file's variables, with upper-case names. Throws if one of `known` would be misread. */
export function readEnvFile(path: string, known: ReadonlySet<string>): Record<string, string> {
  const text = legacyHookDecode(readFileSync(path));
  const env: Record<string, string> = {};
  for (const [typed, value] of Object.entries(parse(text))) {
    const name = typed.toUpperCase();
    env[name] = value;
    if (known.has(name) && value.includes('\uFFFD'))
      throw new CliError(`${name} in ${path} is not UTF-8. Save the file as UTF-8.`);
    const lost =
      WRAPPED.includes(name) && lostLine(value, typedValue(text, typed), name === 'RELAY_INSTRUCTIONS');
    if (lost) {
      const number = text.slice(0, text.indexOf(lost)).split('\n').length;
      throw new CliError(
        `${name} in ${path} would be cut at a #, a quote or a line break, on line ${number}. ` +
          'Put its value in quotes of a kind that it does not hold: ", \' or `.',
      );
    }
  }
  const values = Object.values(env).join('\n');
  for (const name of known) {
    const start = new RegExp(`^[ \\t]*((set|export)\\s+"?|\\$env:)?${name}(?![\\w.-])`, 'im');
    if (!(name in env) && start.test(text) && !start.test(values))
      throw new CliError(`${name} in ${path} cannot be read. Write it as ${name}=value.`);
  }
  return env;
}

/** The raw text between a name and the next entry. */
const typedValue = (text: string, name: string) =>
  text
    .split(new RegExp(`^\\s*(?:export\\s+)?${name}\\s*[=:]`, 'm'))
    .at(-1)!
    .split(NEXT_ENTRY)[0]!;

/** Returns a typed line that is missing from the parsed value. dotenv drops such lines silently. */
function lostLine(value: string, typed: string, isProse: boolean): string | undefined {
  const letters = (text: string) => text.replace(/\\[nr]|[^\p{L}\p{N}]/gu, '');
  const kept = letters(value);
  return typed
    .replace(isProse ? PROSE_COMMENT : /()#.*/g, '$1')
    .split(/[\r\n]/)
    .find((line, index) => !(index && /^\s*(#|;|\/\/)/.test(line)) && !kept.includes(letters(line)));
}
