import { format as FORMATS } from '@cfworker/json-schema';
import { writeReturned } from '../../shared/returned-value.js';
import { validate } from '../../shared/validation/validate.js';
import type { StringCheck } from '../../shared/validation/walk.js';
import type { Settings } from '../settings.js';
import { listedTool, type RelayTool } from './tool.js';

/** Everyday patterns take cubic time, so these bound what one request can cost. */
const DEFAULT_MAX_LENGTH = 1000;
const MAX_MILLISECONDS = 200;

/** The library's pattern for `url` takes exponential time. */
const formats: typeof FORMATS = { ...FORMATS, url: (value) => URL.canParse(value) };

function stringProblem(...[{ pattern, format, maxLength }, value]: Parameters<StringCheck>) {
  const isKnown = typeof format === 'string' && Object.hasOwn(formats, format);
  if (!isKnown && typeof pattern !== 'string') return undefined;
  if (maxLength === undefined && value.length > DEFAULT_MAX_LENGTH)
    return `must have at most ${DEFAULT_MAX_LENGTH} characters`;
  if (typeof pattern === 'string' && !compile(pattern).test(value)) return `must match ${pattern}`;
  return isKnown && !formats[format]!(value) ? `must have the format ${format}` : undefined;
}

/** For one input. These patterns are the owner's own, and the tool may rely on them. */
function stringCheck(): StringCheck {
  let spent = 0;
  return (node, value) => {
    if (spent > MAX_MILLISECONDS) return 'could not be checked in time';
    const start = performance.now();
    const problem = stringProblem(node, value);
    spent += performance.now() - start;
    return problem;
  };
}

/** JSON Schema's patterns are Unicode ones, but many are written with escapes such as `\-` that those forbid. */
const compile = (pattern: string) => new RegExp(pattern, /\\p\{|\\u\{/i.test(pattern) ? 'u' : '');

export const ownTool = (tool: Settings['tools'][number]): RelayTool => ({
  listed: listedTool(tool),
  validate: (input) => validate(tool.inputSchema, input, stringCheck()),
  async run(input, context) {
    const written = await writeReturned(await tool.execute(input, context));
    if (typeof written !== 'string') throw written;
    return { type: 'result', text: written };
  },
});
