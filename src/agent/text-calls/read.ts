import { isObject, parseJson, type Json } from '../../shared/values.js';
import { faultsInText } from '../../shared/validation/parse.js';
import { CALL_MARKER, namedCall, withoutOpeningFence } from './opening.js';

export interface WrittenCall {
  name: string;
  arguments: string;
}

/** Tags and special tokens that stand outside the JSON of a call. Strings are matched so as to be kept. */
const WRAPPING = /("(?:[^"\\]|\\.)*")|<[^<>]{1,60}>|\[TOOL_\w+\]|\[END_TOOL_\w+\]|functools(?=\[)|```\w*/gs;
const BETWEEN_OBJECTS = /("(?:[^"\\]|\\.)*")|\}[\s;]*(?=\{)/gs;
const NAME_KEYS = ['name', 'tool', 'tool_name', 'function', 'function_name', 'action'];
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'params', 'input', 'tool_input', 'action_input'];
const ENVELOPE_KEYS = ['tool_calls', 'tool_call', 'function_call', 'function'];

/**
 * The calls in a reply that is nothing but calls written as text: none if they cannot be read for certain.
 * `undefined` for any other reply, such as an explanation that starts with an example.
 */
export function readCalls(reply: string, tools: Map<string, unknown>): WrittenCall[] | undefined {
  const text = withoutOpeningFence(reply)
    .replace(/`{1,3}\s{0,9}$/, '')
    .trim();
  const named = namedCall(text, tools);
  const values = jsonValues(named ? named.rest.replace(/^\[ARGS\]|^\(|\)$/g, '') : text);
  if (named && values && values.length < 2 && values.every(isObject))
    return [{ name: named.name, arguments: JSON.stringify(values[0] ?? {}) }];

  const calls = values?.flatMap((value) => callsIn(value, tools));
  if (calls?.length && calls.every((call) => !!call)) return calls;
  return isOnlyCall(text, tools, !!values) ? [] : undefined;
}

/** Without prose after it, a text that starts as a call is no answer, even if it is cut off or malformed. */
function isOnlyCall(text: string, tools: Map<string, unknown>, isJson: boolean): boolean {
  const hasProse = /```\s+\p{L}/u.test(text) || /[)}\]>`]\s+[^\s)}\]>"][^)}\]>"]*$/.test(text.slice(-2000));
  if (hasProse) return false;
  if (CALL_MARKER.test(text) || namedCall(text, tools)) return true;
  const name = /^[[{][^]{0,200}?(?:name|tool|action)["']?\s*:\s*["']([\w-]+)/.exec(text)?.[1];
  return !isJson && tools.has(name ?? '');
}

/** The JSON values that are left without the wrapping, or `undefined` if anything else is. */
function jsonValues(text: string): Json[] | undefined {
  const list = `[${text
    .replace(WRAPPING, (_, string?: string) => string ?? ' ')
    .replace(BETWEEN_OBJECTS, (_, string?: string) => string ?? '},')}]`;
  const values = parseJson(list) as Json[] | undefined;
  // Parsing would round a long number, and the call would run with another value.
  return values && !faultsInText(list).length ? values : undefined;
}

/** `undefined` stands for a value that is no call. */
function callsIn(value: Json | undefined, tools: Map<string, unknown>): (WrittenCall | undefined)[] {
  if (Array.isArray(value))
    return value.flatMap((item) => (Array.isArray(item) ? undefined : callsIn(item, tools)));
  if (!isObject(value)) return [undefined];
  const envelope = ENVELOPE_KEYS.find((key) => typeof value[key] === 'object');
  if (envelope) return callsIn(value[envelope], tools);

  const name = NAME_KEYS.map((key) => value[key]).find((each) => typeof each === 'string');
  const input = ARGUMENT_KEYS.map((key) => value[key]).find((each) => each !== undefined);
  const hasOtherKeys = Object.keys(value).some(
    (key) => ![...NAME_KEYS, ...ARGUMENT_KEYS, 'id', 'type'].includes(key),
  );
  if (!name || hasOtherKeys || !(tools.has(name) || 'arguments' in value)) return [undefined];
  return [{ name, arguments: typeof input === 'string' ? input : JSON.stringify(input ?? {}) }];
}
