import type { Json, JsonObject } from '../agent/conversation.js';
import { isObject } from '../shared/values.js';

const TYPES: Json[] = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const NEVER = ['$ref', 'const', 'allOf', 'propertyNames'];
const NOT_AT_ROOT = ['anyOf', 'oneOf', 'enum', 'not'];
const NUMERIC = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'minLength', 'maxLength'];
const MAX_ITEMS_IN_ALL = 960;
const MAX_LENGTH = 2000;

/** Each reason for which some provider would refuse a tool's `parameters`. */
export function* schemaFaults(schema: unknown): Generator<string> {
  if (!isObject(schema) || schema.type !== 'object') return yield 'the root must have type "object"';
  if (!isObject(schema.properties)) yield 'the root must have properties';
  for (const keyword of NOT_AT_ROOT) if (keyword in schema) yield `the root must not have ${keyword}`;

  let maxItems = 0;
  const pending: [path: string, node: Json][] = [['#', schema]];
  for (const [path, node] of pending) {
    if (!isObject(node)) {
      yield `${path} must be a schema object`;
      continue;
    }
    for (const fault of nodeFaults(node)) yield `${path} ${fault}`;
    if (typeof node.maxItems === 'number') maxItems += node.maxItems;
    if (node.items !== undefined) pending.push([`${path}/items`, node.items]);
    for (const keyword of ['properties', 'anyOf', 'oneOf'])
      for (const [key, child] of Object.entries(node[keyword] ?? {}))
        pending.push([`${path}/${keyword}/${key}`, child as Json]);
  }
  if (maxItems > MAX_ITEMS_IN_ALL) yield `maxItems total more than ${MAX_ITEMS_IN_ALL}`;
}

function* nodeFaults(node: JsonObject): Generator<string> {
  const { type, properties = {}, required = [], pattern, maxLength, description = '' } = node;
  for (const keyword of NEVER) if (keyword in node) yield `must not have ${keyword}`;
  for (const keyword of NUMERIC)
    if (keyword in node && typeof node[keyword] !== 'number') yield `must have a number as ${keyword}`;
  for (const keyword of ['anyOf', 'oneOf', 'enum']) {
    const list = node[keyword];
    if (list !== undefined && !(Array.isArray(list) && list.length)) yield `must have a list as ${keyword}`;
  }
  if (type !== undefined && !TYPES.includes(type)) yield 'must have one known type';
  if (typeof description !== 'string') yield 'must have a string as description';
  if (type === 'array' && node.items === undefined) yield 'is an array without items';
  if (Array.isArray(node.enum) && !isNameList(node.enum))
    yield 'must have distinct, non-empty strings in enum';
  if (typeof maxLength === 'number' && maxLength >= MAX_LENGTH) yield 'has too large a maxLength';
  if (pattern !== undefined && !isPlainPattern(pattern)) yield 'must have an anchored pattern, no lookaround';

  if (!isObject(properties)) return yield 'must have an object as properties';
  for (const key of Object.keys(properties))
    if (!/^[\w.-]{1,64}$/.test(key)) yield `has the illegal property key ${JSON.stringify(key)}`;
  if (
    !Array.isArray(required) ||
    !isNameList(required) ||
    required.some((k) => !Object.hasOwn(properties, k))
  )
    yield 'must list distinct, defined properties in required';
}

const isNameList = (list: Json[]): list is string[] =>
  list.every((item) => typeof item === 'string' && item) && new Set(list).size === list.length;

const isPlainPattern = (pattern: Json) =>
  typeof pattern === 'string' && /^\^.*\$$/.test(pattern) && !/\(\?<?[=!]/.test(pattern);
