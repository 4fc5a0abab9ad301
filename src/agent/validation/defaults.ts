import { validate as check, type Schema } from '@cfworker/json-schema';
import type { Json } from '../conversation.js';

export type Lookup = Record<string, Schema | boolean>;

const MAX_INDIRECTION = 16;

export const fits = (value: Json, node: Schema, lookup: Lookup): boolean =>
  check(value, node, undefined, lookup).valid;

export function withDefaults(
  value: Json,
  node: Schema | boolean | undefined,
  lookup: Lookup,
  hops = 0,
): Json {
  if (typeof node !== 'object' || typeof value !== 'object' || !value || hops > MAX_INDIRECTION) return value;
  const fill = (result: Json, other: Schema | boolean | undefined) =>
    withDefaults(result, other, lookup, hops + 1);
  let filled: Json;
  if (Array.isArray(value)) {
    filled = value.map((item) =>
      withDefaults(item, Array.isArray(node.items) ? undefined : node.items, lookup),
    );
  } else {
    const entries = new Map(Object.entries(value));
    for (const [name, property] of Object.entries(node.properties ?? {})) {
      const given = entries.has(name) ? entries.get(name) : defaultOf(property, lookup);
      // Generators give every optional field the default `null`, which a tool that updates would read as "erase".
      const isLeftOut = given === null && !node.required?.includes(name);
      if (given !== undefined && !isLeftOut) entries.set(name, withDefaults(given, property, lookup));
    }
    filled = Object.fromEntries(entries);
  }
  const options = node.anyOf ?? node.oneOf ?? [];
  let branches = options.filter((option) => fits(value, option, lookup));
  if (!branches.length) branches = options.filter((option) => fits(fill(value, option), option, lookup));
  // Where several fit, one's defaults would make a choice that the model did not make.
  const branch = branches.length === 1 ? branches[0] : undefined;
  return [lookup[node.__absolute_ref__ ?? ''], branch, ...(node.allOf ?? [])].reduce<Json>(fill, filled);
}

/** A default that its own schema refuses, such as `null` for a string, is the page's slip and is not applied. */
function defaultOf(node: Schema | boolean, lookup: Lookup): Json | undefined {
  if (typeof node !== 'object') return undefined;
  // `loosen` moves a nullable reference into a union.
  const target = lookup[(node.nullable ? (node.anyOf?.[0] ?? node) : node).__absolute_ref__ ?? ''];
  const value = ('default' in node || typeof target !== 'object' ? node : target).default as Json | undefined;
  return value !== undefined && fits(value, node, lookup) ? value : undefined;
}
