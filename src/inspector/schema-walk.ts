import type { Json, JsonObject } from '../agent/conversation.js';
import { isObject } from '../shared/values.js';

/** Each schema inside a schema, with the argument that it describes: `items.size`. The root's path is empty. */
export function* walkSchema(
  schema: Json | undefined,
  path = '',
): Generator<[path: string, schema: JsonObject]> {
  if (!isObject(schema)) return;
  yield [path, schema];
  for (const [name, property] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
    yield* walkSchema(property, path ? `${path}.${name}` : name);
  }
  yield* walkSchema(schema.items, `${path}[]`);
}
