import { isObject, listOf, type Json, type JsonObject } from '../values.js';
import type { Fault } from './issues.js';
import { mapOf, type Node, type Walk } from './walk.js';

const TYPES = new Map<Json, [name: string, test: (value: Json) => boolean]>([
  ['object', ['an object', isObject]],
  ['array', ['an array', Array.isArray]],
  ['string', ['a string', (value) => typeof value === 'string']],
  ['number', ['a number', (value) => typeof value === 'number']],
  ['integer', ['an integer', Number.isInteger]],
  ['boolean', ['a boolean', (value) => typeof value === 'boolean']],
  ['null', ['null', (value) => value === null]],
]);
/** A message has no room for more. */
const MAX_OPTIONS_SHOWN = 100;

/** The values that `const` or `enum` allows, if the node has either. */
export const optionsOf = (node: JsonObject): Json[] | undefined =>
  node.const !== undefined ? [node.const] : Array.isArray(node.enum) ? node.enum : undefined;

/** The fault of a value that is not of the node's `type`, or is none of its options. */
export function kindFault(node: JsonObject, value: Json, walk: Walk): Fault | undefined {
  const types = [node.type ?? []].flat().map((type) => TYPES.get(type));
  // A type that does not exist is the page's slip, and would refuse any input.
  if (types.length && types.every((type) => type && !type[1](value)))
    return { path: [], problem: `must be ${types.map((type) => type![0]).join(' or ')}`, wrongType: true };

  const options = optionsOf(node);
  if (!options || options.includes(value)) return undefined;
  const print = typeof value === 'object' && walk.fingerprint(value);
  if (print && options.some((option) => walk.fingerprint(option) === print)) return undefined;
  const allowed =
    node.const === undefined
      ? `one of ${walk.fingerprint(options.slice(0, MAX_OPTIONS_SHOWN))}`
      : walk.fingerprint(node.const);
  return { path: [], problem: `must be ${allowed}` };
}

/** Allows for binary fractions, in which 19.99 is no exact multiple of 0.01. */
function isMultiple(value: number, divisor: number): boolean {
  if (Number.isInteger(divisor)) return value % divisor === 0;
  const quotient = value / divisor;
  return Math.abs(quotient - Math.round(quotient)) <= Math.abs(quotient) * 4 * Number.EPSILON;
}

function numberProblems(node: JsonObject, value: number): (string | false)[] {
  const bound = (limit: Node, words: string, holds: (limit: number) => boolean) =>
    typeof limit === 'number' && !holds(limit) && `must be ${words} ${limit}`;
  // OpenAPI 3.0 marks a bound as exclusive with `true`.
  const above = node.exclusiveMinimum === true ? node.minimum : node.exclusiveMinimum;
  const below = node.exclusiveMaximum === true ? node.maximum : node.exclusiveMaximum;
  return [
    bound(above, 'more than', (limit) => value > limit) ||
      bound(node.minimum, 'at least', (limit) => value >= limit),
    bound(below, 'less than', (limit) => value < limit) ||
      bound(node.maximum, 'at most', (limit) => value <= limit),
    bound(node.multipleOf, 'a multiple of', (divisor) => divisor <= 0 || isMultiple(value, divisor)),
  ];
}

export const sizeProblem = (size: number, min: Node, max: Node, unit: string): string | false =>
  (typeof min === 'number' && size < min && `must have at least ${min} ${unit}`) ||
  (typeof max === 'number' && size > max && `must have at most ${max} ${unit}`);

function boundProblems(node: JsonObject, value: Json, walk: Walk): (string | false)[] {
  if (typeof value === 'number') return numberProblems(node, value);
  if (typeof value === 'string')
    return [sizeProblem(Array.from(value).length, node.minLength, node.maxLength, 'characters')];
  if (isObject(value))
    return [sizeProblem(Object.keys(value).length, node.minProperties, node.maxProperties, 'fields')];
  if (!Array.isArray(value)) return [];
  const hasRepeats = () => new Set(value.map((item) => walk.fingerprint(item))).size < value.length;
  return [
    sizeProblem(value.length, node.minItems, node.maxItems, 'items'),
    node.uniqueItems === true && hasRepeats() && 'must not repeat an item',
  ];
}

/** The entries of a keyword such as `dependentRequired` whose field the value has. */
export const dependents = (keyword: Node, value: Json): Json[] =>
  Object.entries(mapOf(keyword)).flatMap(([name, rule]) => (Object.hasOwn(mapOf(value), name) ? [rule] : []));

function missingFields(node: JsonObject, value: JsonObject, walk: Walk): string[] {
  const names = [
    node.required,
    ...dependents(node.dependentRequired, value),
    ...dependents(node.dependencies, value),
  ].flatMap(listOf);
  walk.spend(names.length);
  return names.filter((name): name is string => typeof name === 'string' && !Object.hasOwn(value, name));
}

/** The faults that a node finds by its keywords that hold no other schema. */
export function ownFaults(node: JsonObject, value: Json, walk: Walk): Fault[] {
  const wrongKind = kindFault(node, value, walk);
  if (wrongKind) return [wrongKind];
  const missing = isObject(value) ? missingFields(node, value, walk) : [];
  return [
    ...missing.map((name) => ({ path: [name], problem: 'is required' })),
    ...boundProblems(node, value, walk).flatMap((problem) => (problem ? [{ path: [], problem }] : [])),
  ];
}
