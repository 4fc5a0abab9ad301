import { dereference, type Schema } from '@cfworker/json-schema';
import { isObject, listOf, type Json, type JsonObject } from '../values.js';

/** A part of a schema. A page wrote it, so any keyword may hold anything. */
export type Node = Json | undefined;

const MAX_STEPS = 200_000;
/** Reading this many characters or list entries counts as one step. */
const READS_PER_STEP = 20;

export const mapOf = (value: Node): JsonObject => (isObject(value) ? value : {});

/** An object's fields or an array's items. */
export const entriesOf = (value: Json): [string | number, Json][] =>
  Array.isArray(value) ? [...value.entries()] : Object.entries(mapOf(value));

/** A value with these entries in place of its own. If they are the same, it is the same value, whose results are known. */
export function withEntries(value: Json, entries: [string | number, Json][]): Json {
  const own = entriesOf(value);
  if (own.length === entries.length && own.every(([, child], index) => child === entries[index]![1]))
    return value;
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** The schema of one field or item, or `undefined` if the node has none that surely applies. */
export function childOf(node: JsonObject, key: string | number): Node {
  if (typeof key === 'number') {
    const [tuple, rest] = Array.isArray(node.items)
      ? [node.items, node.additionalItems]
      : [listOf(node.prefixItems), node.items];
    return tuple[key] ?? rest;
  }
  const properties = mapOf(node.properties);
  if (Object.hasOwn(properties, key)) return properties[key];
  return node.patternProperties ? undefined : node.additionalProperties;
}

export interface IndexedSchema {
  root: JsonObject;
  /** Each part, by the address with which a reference names it. */
  lookup: Record<string, Node>;
}

const indexed = new WeakMap<JsonObject, IndexedSchema>();

/** A copy of the schema with its references resolved, or `undefined` if its ids are broken. */
export function indexSchema(schema: JsonObject): IndexedSchema | undefined {
  if (indexed.has(schema)) return indexed.get(schema);
  try {
    const root = JSON.parse(JSON.stringify(schema)) as JsonObject;
    indexed.set(schema, { root, lookup: dereference(root as Schema) as IndexedSchema['lookup'] });
  } catch {
    return undefined;
  }
  return indexed.get(schema);
}

const lengthOf = (value: Node) =>
  typeof value === 'string' || Array.isArray(value) ? value.length : Object.keys(mapOf(value)).length;

/** One pass of some arguments over a schema. It throws rather than take more than a fixed number of steps. */
export class Walk {
  #steps = 0;
  #weights = new Map<JsonObject, number>();
  #lookup: Record<string, Node>;

  constructor(lookup: Record<string, Node>) {
    this.#lookup = lookup;
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MAX_STEPS) throw new RangeError('Too many steps');
  }

  /** What a node refers to. `undefined` if it has no reference, or one that leads nowhere. */
  target(node: JsonObject): Node {
    const uri = node.__absolute_ref__ ?? node.__absolute_dynamic_ref__ ?? node.__absolute_recursive_ref__;
    return typeof uri === 'string' ? this.#lookup[uri] : undefined;
  }

  /** Text that is the same for equal values, whatever the order of their keys. */
  fingerprint(value: Json): string {
    return JSON.stringify(value, (key, part: Json) => {
      this.spend(1 + (key.length + lengthOf(part)) / READS_PER_STEP);
      return isObject(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part;
    });
  }

  /**
   * Makes `visit` run once for each pair of node and value. Without that, a recursive union visits a value once for
   * every branch of every level above it. `fallback` answers for a node that is no object, or that leads back to itself.
   */
  once<Result>(
    visit: (node: JsonObject, value: Json) => Result,
    fallback: (node: Node, value: Json) => Result,
  ): (node: Node, value: Json) => Result {
    const known = new Map<JsonObject, Map<Json, Result>>();
    return (node, value) => {
      this.spend(1);
      if (!isObject(node)) return fallback(node, value);
      const results = known.get(node) ?? new Map<Json, Result>();
      if (!results.has(value)) {
        this.spend(this.#weigh(node) + lengthOf(value) / (typeof value === 'string' ? READS_PER_STEP : 2));
        known.set(node, results.set(value, fallback(node, value)));
        results.set(value, visit(node, value));
      }
      return results.get(value) as Result;
    };
  }

  /** The steps that it takes to read a node's own lists, such as `enum` and `required`. */
  #weigh(node: JsonObject): number {
    let weight = this.#weights.get(node);
    if (weight === undefined) {
      const lists = Object.values(node).filter((part) => typeof part === 'object');
      weight = lists.reduce<number>((sum, list) => sum + lengthOf(list), 0) / READS_PER_STEP;
      this.#weights.set(node, weight);
    }
    return weight;
  }
}

/** What is wrong with a string by a schema's `pattern` and `format`, if anything. */
export type StringCheck = (node: JsonObject, value: string) => string | undefined;
