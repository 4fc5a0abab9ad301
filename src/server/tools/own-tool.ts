import { format as FORMATS } from '@cfworker/json-schema';
import { writeReturned } from '../../shared/returned-value.js';
import { validate } from '../../shared/validation/validate.js';
import type { StringCheck } from '../../shared/validation/walk.js';
import type { Settings } from '../settings.js';
import { listedTool, type RelayTool } from './tool.js';

/** These patterns are the owner's own, and the tool may rely on them. */
const checkString: StringCheck = ({ pattern, format }, value) => {
  if (typeof pattern === 'string' && !compile(pattern).test(value)) return `must match ${pattern}`;
  const isKnown = typeof format === 'string' && Object.hasOwn(FORMATS, format);
  return isKnown && !FORMATS[format]!(value) ? `must have the format ${format}` : undefined;
};

/** JSON Schema's patterns are Unicode ones, but many are written with escapes such as `\-` that those forbid. */
const compile = (pattern: string) => new RegExp(pattern, /\\p\{|\\u\{/i.test(pattern) ? 'u' : '');

export const ownTool = (tool: Settings['tools'][number]): RelayTool => ({
  listed: listedTool(tool),
  validate: (input) => validate(tool.inputSchema, input, checkString),
  async run(input, context) {
    const written = await writeReturned(await tool.execute(input, context));
    if (typeof written !== 'string') throw written;
    return { type: 'result', text: written };
  },
});
