import type { Json, JsonObject } from '../conversation.js';
import { isObject } from '../../shared/values.js';

const TYPES: Json[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
/** OpenAPI keeps its definitions in `components.schemas`. */
const SCHEMA_MAPS = [
  'properties',
  'patternProperties',
  '$defs',
  'definitions',
  'dependentSchemas',
  'schemas',
];
/** `not` and `if` are missing on purpose: a condition without its pattern would mean something else. */
const SUBSCHEMAS =
  'items prefixItems additionalProperties propertyNames contains allOf anyOf oneOf then else components'.split(
    ' ',
  );
const BOUNDS = { exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' };

/** A copy without `pattern` and `format`, which are left to the tool, nor the slips that would refuse any input. */
export function loosen(schema: Json, hasPatterns: boolean): Json {
  if (Array.isArray(schema)) return schema.map((part) => loosen(part, hasPatterns));
  if (!isObject(schema)) return schema;
  const { pattern: _pattern, format: _format, ...rest } = schema;
  for (const key of SUBSCHEMAS) if (key in rest) rest[key] = loosen(rest[key]!, hasPatterns);
  for (const key of SCHEMA_MAPS) {
    const map = rest[key];
    if (!isObject(map)) continue;
    rest[key] = Object.fromEntries(
      Object.entries(map).map(([name, part]) => [name, loosen(part, hasPatterns)]),
    );
  }
  // Branches that differed only in a pattern now overlap.
  if (hasPatterns && rest.oneOf && !rest.anyOf) {
    rest.anyOf = rest.oneOf;
    delete rest.oneOf;
  }
  if (!Array.isArray(rest.required)) delete rest.required;
  const types = [rest.type ?? []].flat();
  if (!types.length || !types.every((type) => TYPES.includes(type))) delete rest.type;
  return fromOpenApi(rest);
}

/** OpenAPI 3.0 marks a bound as exclusive with `true`, and allows `null` with `nullable`. */
function fromOpenApi(schema: JsonObject): JsonObject {
  for (const [exclusive, bound] of Object.entries(BOUNDS)) {
    if (schema[exclusive] === true && bound in schema) schema[exclusive] = schema[bound]!;
    else if (typeof schema[exclusive] === 'boolean') delete schema[exclusive];
  }
  if (schema.nullable !== true) return schema;
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  if (own.type) own.type = [own.type, 'null'].flat();
  if (Array.isArray(own.enum)) own.enum = [...own.enum, null];
  if ($ref || allOf || anyOf || oneOf)
    own.anyOf = [{ $ref, allOf, anyOf, oneOf } as JsonObject, { type: 'null' }];
  return own;
}
