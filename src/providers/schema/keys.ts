import type { Json, JsonObject } from '../../agent/conversation.js';
import { isObject, listOf, parseJson } from '../../shared/values.js';
import { resolve } from './inline.js';

/** Anthropic's rule. */
const LEGAL_KEY = /^[\w.-]{1,64}$/;

/** Gives each illegal property key a legal one that nothing else in the schema uses. */
export function keyAliases(schema: JsonObject) {
  const renamed = new Map<string, string>();
  const taken = new Set<unknown>();
  // Values count too, since `required` may name a key that `properties` lacks.
  JSON.stringify(schema, (key, value: unknown) => (taken.add(key).add(value), value));

  function aliasOf(key: string): string {
    if (LEGAL_KEY.test(key)) return key;
    if (!renamed.has(key)) {
      const words = key
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .match(/[\w.-]+/g);
      const stem = words?.join('_').slice(0, 56) ?? 'field';
      let alias = stem;
      for (let number = renamed.size + 1; taken.has(alias); number++) alias = `${stem}_${number}`;
      taken.add(alias);
      renamed.set(key, alias);
    }
    return renamed.get(key)!;
  }
  return { renamed, aliasOf };
}

/** Renames keys only where the tool's schema names them, so a free-form object keeps its own. */
export function renameArguments(
  text: string,
  root: JsonObject,
  names: ReadonlyMap<string, string>,
  direction: 'to-alias' | 'from-alias',
): string {
  /** Every schema that speaks of the same value. */
  function expand(candidates: (Json | undefined)[]): JsonObject[] {
    const all = new Set(candidates.filter(isObject));
    for (const { $ref, allOf, anyOf, oneOf } of all) {
      const parts = [
        typeof $ref === 'string' && resolve(root, $ref),
        ...[allOf, anyOf, oneOf].flatMap(listOf),
      ];
      for (const part of parts) if (isObject(part)) all.add(part);
    }
    return [...all];
  }

  function rename(value: Json, candidates: (Json | undefined)[]): Json {
    if (typeof value !== 'object' || !value) return value;
    const schemas = expand(candidates);
    if (Array.isArray(value)) {
      const items = schemas.flatMap((schema) => [schema.items, schema.prefixItems].flat());
      return value.map((item) => rename(item, items));
    }
    const entries = Object.entries(value).map(([key, item]) => {
      const other = names.get(key) ?? key;
      const original = direction === 'to-alias' ? key : other;
      const found = schemas.map(({ properties }) =>
        isObject(properties) ? properties[original] : undefined,
      );
      const isNamed =
        found.some(Boolean) || schemas.some(({ required }) => listOf(required).includes(original));
      return isNamed
        ? [other, rename(item, found)]
        : [
            key,
            rename(
              item,
              schemas.map((schema) => schema.additionalProperties),
            ),
          ];
    });
    return Object.fromEntries(entries) as JsonObject;
  }

  const input = names.size && parseJson(text);
  return isObject(input) ? JSON.stringify(rename(input, [root])) : text;
}
