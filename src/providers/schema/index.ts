import type { JsonObject } from '../../agent/conversation.js';
import { isObject } from '../../shared/values.js';
import { inlineSchema } from './inline.js';
import { keyAliases, renameArguments } from './keys.js';
import { plainRoot } from './plain.js';

export interface MappedSchema {
  /** Has only `type`, `description`, `enum`, `items`, `anyOf`, `properties` and `required`. */
  parameters: JsonObject;
  /** Each property key that some provider refuses, with the key that the model sees instead. */
  renamed: ReadonlyMap<string, string>;
  /** Translate arguments, as JSON text, to and from the model's keys. Text that is not JSON is left as it is. */
  toWire: (text: string) => string;
  fromWire: (text: string) => string;
}

const NO_SCHEMA = {};
const cache = new WeakMap<object, MappedSchema>();

/** Any value as a schema that every provider accepts. It never throws, and is cached by the object's identity. */
export function mapSchema(schema: unknown): MappedSchema {
  const root = isObject(schema) ? schema : NO_SCHEMA;
  let mapped = cache.get(root);
  if (!mapped) cache.set(root, (mapped = map(root)));
  return mapped;
}

function map(schema: JsonObject): MappedSchema {
  try {
    const { renamed, aliasOf } = keyAliases(schema);
    const parameters = plainRoot(inlineSchema(schema), aliasOf);
    const originals = new Map([...renamed].map(([key, alias]) => [alias, key]));
    return {
      parameters,
      renamed,
      toWire: (text) => renameArguments(text, schema, renamed, 'to-alias'),
      fromWire: (text) => renameArguments(text, schema, originals, 'from-alias'),
    };
  } catch {
    // It is not JSON, or is nested deeper than the stack. The other tools must still work.
    return mapSchema(NO_SCHEMA);
  }
}
