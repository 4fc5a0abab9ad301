import type { Json, JsonObject } from '../../agent/conversation.js';
import type { Inlined } from './inline.js';

/** The keywords that every provider accepts, and that Ollama passes on to the model. */
type Plain = {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Plain;
  anyOf?: Plain[];
  properties?: Record<string, Plain>;
  required?: string[];
};

type AliasOf = (key: string) => string;

const LONGEST_NESTED_NOTE = 2000;
const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

/** Some provider refuses or drops each of these, so the model reads them in the description. */
const NOTED = (
  'default format pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf ' +
  'minLength maxLength minItems maxItems uniqueItems examples'
).split(' ');

const typeOf = (value: Json) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
const distinct = <T>(list: T[]) => [...new Map(list.map((item) => [JSON.stringify(item), item])).values()];
const valuesOf = ({ keywords }: Inlined) =>
  keywords.const !== undefined
    ? [keywords.const]
    : Array.isArray(keywords.enum)
      ? distinct(keywords.enum)
      : [];

export function plainRoot(node: Inlined, aliasOf: AliasOf): JsonObject {
  const notes: string[] = [];
  return described({ type: 'object', properties: {}, ...objectParts(node, aliasOf, notes) }, node, notes);
}

function plain(node: Inlined, aliasOf: AliasOf): Plain {
  const notes: string[] = [];
  const values = valuesOf(node);
  const types = typesOf(node, values);
  // A union beside properties only refines them, so `objectParts` folds it in.
  const labelsValues =
    node.anyOf.length === values.length && node.anyOf.every((branch) => valuesOf(branch).length);
  const isUnion =
    node.anyOf.length && !node.properties.size && !node.items && (!values.length || labelsValues);
  const branches = isUnion && node.anyOf.map((branch) => plain(inheriting(branch, node), aliasOf));
  const shape = union(branches || types.map((type) => typed(type, node, values, aliasOf, notes)));

  if (values.some((value) => value !== null && !(value && typeof value === 'string')))
    notes.unshift(`one of: ${values.map((value) => JSON.stringify(value)).join(', ')}`);
  for (const keyword of NOTED) {
    const value = node.keywords[keyword];
    // Schema generators put the limits of a safe integer on every integer.
    if (value != null && Math.abs(value as number) !== Number.MAX_SAFE_INTEGER)
      notes.push(
        `${keyword}: ${keyword === 'pattern' && typeof value === 'string' ? value : JSON.stringify(value)}`,
      );
  }
  return described(shape, node, notes);
}

const inheriting = (branch: Inlined, parent: Inlined): Inlined => ({
  ...branch,
  keywords: { type: parent.keywords.type ?? null, ...branch.keywords },
});

function typesOf(node: Inlined, values: Json[]): string[] {
  const { type, nullable } = node.keywords;
  const named = [type].flat().map((name) => typeof name === 'string' && name.toLowerCase());
  let types = TYPES.filter((name) => named.includes(name));
  if (!types.length) types = distinct(values.map(typeOf));
  if (!types.length)
    types = node.properties.size || node.values ? ['object'] : node.items || node.tuple ? ['array'] : [];
  return nullable === true && types.length ? [...types, 'null'] : types;
}

function typed(type: string, node: Inlined, values: Json[], aliasOf: AliasOf, notes: string[]): Plain {
  if (type === 'object') return { type, ...objectParts(node, aliasOf, notes) };
  if (type === 'array') {
    const items = [...(node.tuple ?? []), node.items ?? []].flat().map((item) => plain(item, aliasOf));
    if (node.tuple) notes.push(`in order: ${items.map((item) => item.type ?? 'any').join(', ')}`);
    return { type, items: union(items) };
  }
  const names = values.filter((value) => typeof value === 'string');
  return type === 'string' && names.length && !names.includes('') ? { type, enum: names } : { type };
}

/** One object with the properties of the node and of all its branches. A note says which go together. */
function objectParts(node: Inlined, aliasOf: AliasOf, notes: string[]): Plain {
  const options = new Map<string, Plain[]>();
  const collect = (part: Inlined) => {
    for (const [key, property] of part.properties) {
      if (!options.has(key)) options.set(key, []);
      options.get(key)!.push(plain(property, aliasOf));
    }
    part.anyOf.forEach(collect);
  };
  collect(node);
  const required = requiredOf(node);
  for (const key of required) if (!options.has(key)) options.set(key, []);

  const forms = distinct(formsOf(node, aliasOf).filter(Boolean));
  if (forms.length > 1) notes.push(`give one of: ${forms.map((form) => `{${form}}`).join(' or ')}`);
  if (node.values) {
    // Text inside text doubles its escapes at each level of nesting, so it needs a bound.
    const shape = JSON.stringify(plain(node.values, aliasOf)).slice(0, LONGEST_NESTED_NOTE);
    notes.push(`any other key: ${shape.replaceAll('"', "'")}`);
  }

  const properties = [...options].map(([key, shapes]) => {
    const shape = union(shapes);
    // An alias may say nothing, as for a key in Chinese.
    if (aliasOf(key) !== key) shape.description = `${JSON.stringify(key)} ${shape.description ?? ''}`.trim();
    return [aliasOf(key), shape] as const;
  });
  return {
    ...(properties.length && { properties: Object.fromEntries(properties) }),
    ...(required.length && { required: required.map(aliasOf) }),
  };
}

/** What the node requires, and what every one of its branches does. */
function requiredOf(node: Inlined): string[] {
  const [first = [], ...others] = node.anyOf.map((branch) => new Set(requiredOf(branch)));
  return distinct([...node.required, ...[...first].filter((key) => others.every((keys) => keys.has(key)))]);
}

/** Each branch as its keys, such as `kind="card", number, note?`. */
function formsOf(node: Inlined, aliasOf: AliasOf): string[] {
  return node.anyOf.flatMap((branch) => {
    if (branch.anyOf.length) return formsOf(branch, aliasOf);
    const required = new Set(branch.required);
    const fields = distinct([...branch.properties.keys(), ...required]).map((key) => {
      const property = branch.properties.get(key);
      const values = property ? valuesOf(property) : [];
      return (
        aliasOf(key) + (values.length === 1 ? `=${JSON.stringify(values[0])}` : required.has(key) ? '' : '?')
      );
    });
    return fields.join(', ');
  });
}

function union(shapes: Plain[]): Plain {
  const anyOf = distinct(
    shapes.flatMap((shape) => (shape.anyOf && !shape.description ? shape.anyOf : shape)),
  );
  if (anyOf.length < 2) return anyOf[0] ?? {};
  if (!anyOf.every((shape) => shape.enum)) return { anyOf };
  // A list of labelled constants, which is how a form's <select> is described.
  const labels = anyOf.flatMap((shape) =>
    shape.description ? `${shape.enum!.join(', ')}: ${shape.description}` : [],
  );
  return {
    type: 'string',
    enum: distinct(anyOf.flatMap((shape) => shape.enum!)),
    ...(labels.length && { description: labels.join('; ') }),
  };
}

function described(shape: Plain, { keywords }: Inlined, notes: string[]): Plain {
  const description = [
    keywords.description ?? keywords.title,
    shape.description,
    notes.length && `(${notes.join('; ')})`,
  ]
    .filter((part): part is string => typeof part === 'string' && part !== '')
    .join(' ');
  return description ? { ...shape, description } : shape;
}
