import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ask, providerFor } from '../../../test/support/provider.js';
import { scriptedModel } from '../../testing/index.js';
import { schemaFaults } from '../../testing/schema-rules.js';
import { wireTool } from '../chat-completions/functions.js';
import { mapSchema } from './index.js';

const object = (properties: object, more = {}) => ({ type: 'object', properties, ...more });
const STRING = { type: 'string' };
const mapped = (schema: unknown) => {
  const { parameters } = mapSchema(schema);
  expect([...schemaFaults(parameters)]).toEqual([]);
  return parameters;
};

test.each([undefined, null, true, 'text', [], {}, { type: 'string' }, { $ref: '#' }, { default: 1n }])(
  'the root %o becomes an object without properties',
  (schema) => expect(mapped(schema)).toMatchObject(object({})),
);

test('a plain schema is unchanged, and mapped once', () => {
  const schema = object(
    { tags: { type: 'array', items: { type: 'string', enum: ['a', 'b'] }, description: 'Tags.' } },
    { required: ['tags'] },
  );
  expect(mapped(schema)).toEqual(schema);
  expect(mapSchema(schema)).toBe(mapSchema(schema));
});

test.each([
  [{ type: 'array' }, { type: 'array', items: {} }],
  [true, {}],
  [{ const: 'a' }, { type: 'string', enum: ['a'] }],
  [
    { type: 'integer', enum: [1, 2] },
    { type: 'integer', description: '(one of: 1, 2)' },
  ],
  [{ enum: ['', 'a'] }, { type: 'string', description: '(one of: "", "a")' }],
  [
    { type: ['string', 'null'], enum: ['a', null] },
    { anyOf: [{ type: 'string', enum: ['a'] }, { type: 'null' }] },
  ],
  [{ type: 'STRING', nullable: true }, { anyOf: [STRING, { type: 'null' }] }],
  [{ oneOf: [STRING, { type: 'number' }] }, { anyOf: [STRING, { type: 'number' }] }],
  [
    { type: 'integer', description: 'How many.', minimum: 0, maximum: Number.MAX_SAFE_INTEGER, default: 1 },
    { type: 'integer', description: 'How many. (default: 1; minimum: 0)' },
  ],
  [
    { type: 'string', pattern: '\\d(?=x)', maxLength: 9000 },
    { type: 'string', description: '(pattern: \\d(?=x); maxLength: 9000)' },
  ],
  [
    {
      type: 'string',
      anyOf: [
        { const: 's', title: 'Small' },
        { const: 'l', title: 'Large' },
      ],
    },
    { type: 'string', enum: ['s', 'l'], description: 's: Small; l: Large' },
  ],
  [
    {
      type: 'string',
      enum: ['s', 'l'],
      anyOf: [
        { const: 's', title: 'Small' },
        { const: 'l', title: 'Large' },
      ],
    },
    { type: 'string', enum: ['s', 'l'], description: 's: Small; l: Large' },
  ],
  [
    { prefixItems: [STRING, { type: 'number' }] },
    {
      type: 'array',
      items: { anyOf: [STRING, { type: 'number' }] },
      description: '(in order: string, number)',
    },
  ],
  [
    { type: 'object', additionalProperties: STRING },
    { type: 'object', description: "(any other key: {'type':'string'})" },
  ],
  [{ $ref: 'https://elsewhere.test/schema', description: 'Far.' }, { description: 'Far.' }],
])('the property %j becomes %j', (given, expected) => {
  expect(mapped(object({ value: given })).properties.value).toEqual(expected);
});

test('a root union becomes one object that says which properties go together', () => {
  const schema = {
    oneOf: [
      object({ kind: { const: 'card' }, number: STRING }, { required: ['kind', 'number'] }),
      object({ kind: { const: 'cash' }, note: STRING }, { required: ['kind'] }),
    ],
  };
  expect(mapped(schema)).toEqual(
    object(
      { kind: { type: 'string', enum: ['card', 'cash'] }, number: STRING, note: STRING },
      { required: ['kind'], description: '(give one of: {kind="card", number} or {kind="cash", note?})' },
    ),
  );
});

describe('references', () => {
  test('are inlined, beside their siblings and through allOf', () => {
    const schema = {
      allOf: [
        { $ref: '#/$defs/a~1b%20c' },
        object({ to: { $ref: '#/$defs/a~1b%20c', description: 'Where.' } }),
      ],
      $defs: { 'a/b c': object({ city: STRING }, { required: ['city'] }) },
    };
    const place = object({ city: STRING }, { required: ['city'] });
    expect(mapped(schema)).toEqual({
      ...place,
      properties: { city: STRING, to: { ...place, description: 'Where.' } },
    });
  });

  test('stop at a cycle', () => {
    const { children } = mapped(object({ children: { type: 'array', items: { $ref: '#' } } })).properties;
    expect(children.items).toEqual({ type: 'object', description: expect.stringContaining('Recursive') });
  });

  test('cannot expand exponentially, or crowd out other properties', () => {
    const level = (index: number) =>
      object(Object.fromEntries(['a', 'b', 'c', 'd'].map((key) => [key, { $ref: `#/$defs/${index + 1}` }])));
    const $defs = { size: { enum: ['s', 'l'] } };
    for (let index = 0; index < 40; index++) $defs[index] = level(index);
    const parameters = mapped(
      object({ tree: { $ref: '#/$defs/0' }, size: { $ref: '#/$defs/size' } }, { $defs }),
    );
    expect(JSON.stringify(parameters).length).toBeLessThan(50_000);
    expect(parameters.properties.size).toEqual({ type: 'string', enum: ['s', 'l'] });
  });
});

test('odd keys are renamed for the model, and back in its call, but not inside free-form values', async () => {
  const parameters = object(
    {
      'first name': STRING,
      first_name: STRING,
      rows: { type: 'array', items: { anyOf: [object({ 'größe[]': STRING }), STRING] } },
      free: { type: 'object' },
    },
    { required: ['first name'] },
  );
  const { renamed } = mapSchema(parameters);
  const [name, size] = [renamed.get('first name'), renamed.get('größe[]')];
  const written = { [name]: 'Ada', first_name: 'B', rows: [{ [size]: 'L' }, 'x'], free: { [name]: 1 } };
  const model = scriptedModel([{ calls: [{ name: 'save', arguments: written }] }, 'Saved.']);
  const tools = [{ name: 'save', description: '', parameters }];

  const { calls, history } = await ask(providerFor(model.fetch), { tools });
  expect(JSON.parse(calls[0].arguments)).toEqual({
    'first name': 'Ada',
    first_name: 'B',
    rows: [{ 'größe[]': 'L' }, 'x'],
    free: { [name]: 1 },
  });
  await ask(providerFor(model.fetch), { tools, messages: history });
  expect(model.requests[0].tools[0].function.parameters.required).toEqual([name]);
  expect(JSON.parse(model.requests[1].messages[1].tool_calls[0].function.arguments)).toEqual(written);
});

test('aliases are undone under a recursive reference and in the values of a record', () => {
  const people = { type: 'object', additionalProperties: object({ prénom: STRING }) };
  const { fromWire, toWire } = mapSchema(object({ $or: { type: 'array', items: { $ref: '#' } }, people }));
  const written = JSON.stringify({ or: [{ or: [{ people: { or: { prenom: 'A' } } }] }] });
  expect(JSON.parse(fromWire(written))).toEqual({ $or: [{ $or: [{ people: { or: { prénom: 'A' } } }] }] });
  expect(toWire(fromWire(written))).toBe(written);
});

test('a key with no Latin letters stays readable in the description', () => {
  expect(Object.values(mapped(object({ 名前: STRING })).properties)).toEqual([
    { type: 'string', description: '"名前"' },
  ]);
});

test('maps nested in maps stay small', () => {
  let schema: object = { type: 'string', pattern: '\\d' };
  for (let depth = 0; depth < 60; depth++) schema = { type: 'object', additionalProperties: schema };
  expect(mapped(schema).description).toMatch(/^\(any other key: .{1,2000}\)$/);
});

test('tools that share a schema keep their own, current names and descriptions', async () => {
  const parameters = object({ city: STRING });
  const model = scriptedModel(() => 'Fine.');
  for (const tools of [
    [
      { name: 'a', description: 'One', parameters },
      { name: 'b', description: 'One', parameters },
    ],
    [{ name: 'b', description: 'Two', parameters }],
  ]) {
    await ask(providerFor(model.fetch), { tools });
    expect(model.requests.at(-1).tools.map((tool) => tool.function)).toEqual(tools);
  }
});

test("a long description and the schema's own notes stay out of the schema's root, which Ollama drops", () => {
  const description = 'Some words. '.repeat(120).trim();
  const parameters = { type: 'object', description: 'Give a or b.', properties: {} };
  expect(wireTool({ name: 'a', description, parameters }).function).toEqual({
    name: 'a',
    description: `${description}\nGive a or b.`,
    parameters: { type: 'object', properties: {} },
  });
});

const key = fc.oneof(
  fc.constantFrom('a', 'b', 'a b', 'a_b', '', '__proto__', 'constructor', '名前', 'k'.repeat(70)),
  fc.string(),
);
const junk = fc.jsonValue({ maxDepth: 1 });
const { schema: anySchema } = fc.letrec((tie) => {
  const child = tie('schema');
  const type = fc.constantFrom('string', 'number', 'integer', 'boolean', 'array', 'object', 'null', 'date');
  const keywords = {
    type: fc.oneof(type, fc.array(type)),
    properties: fc.dictionary(key, child, { maxKeys: 3 }),
    $defs: fc.dictionary(key, child, { maxKeys: 2 }),
    $ref: fc.constantFrom('#', '#/$defs/a', '#/$defs/b', '#/properties/a', '#/%', '#/__proto__', 'x'),
    required: fc.array(key),
    enum: fc.array(fc.oneof(key, junk)),
    ...Object.fromEntries(['items', 'additionalProperties', 'not'].map((name) => [name, child])),
    ...Object.fromEntries(
      ['anyOf', 'oneOf', 'allOf', 'prefixItems'].map((name) => [name, fc.array(child, { maxLength: 3 })]),
    ),
    ...Object.fromEntries(
      ['const', 'default', 'pattern', 'maxItems', 'description', 'title', 'nullable'].map((name) => [
        name,
        junk,
      ]),
    ),
  };
  const entry = fc.oneof(
    ...Object.entries(keywords).map(([name, value]) =>
      fc.tuple(fc.constant(name), fc.oneof({ arbitrary: value, weight: 6 }, junk)),
    ),
  );
  const node = fc.array(entry, { minLength: 1, maxLength: 5 }).map(Object.fromEntries);
  return { schema: fc.oneof({ maxDepth: 8 }, junk, { arbitrary: node, weight: 8 }) };
});

test('any schema is accepted, keeps its neighbours, and is left as it was', () =>
  fc.assert(
    fc.asyncProperty(anySchema, anySchema, async (root, property) => {
      const schemas = [root, object({ any: property, plain: STRING })];
      const before = JSON.stringify(schemas);
      const model = scriptedModel(['Fine.']);
      const tools = schemas.map((parameters, index) => ({ name: `t${index}`, description: '', parameters }));
      await ask(providerFor(model.fetch), { tools });
      expect(model.refusals).toEqual([]);
      expect(model.requests[0].tools[1].function.parameters.properties.plain).toEqual(STRING);
      expect(JSON.stringify(schemas)).toBe(before);
    }),
    { seed: 2, numRuns: 300 },
  ));

test('any keys survive the round trip through their aliases', () =>
  fc.assert(
    fc.property(fc.uniqueArray(key), (keys) => {
      const mapping = mapSchema(object(Object.fromEntries(keys.map((name) => [name, STRING]))));
      const input = JSON.stringify(Object.fromEntries(keys.map((name, index) => [name, index])));
      const written = mapping.toWire(input);
      expect(Object.keys(JSON.parse(written)).sort()).toEqual(
        Object.keys(mapping.parameters.properties).sort(),
      );
      expect(JSON.parse(mapping.fromWire(written))).toEqual(JSON.parse(input));
    }),
    { seed: 2 },
  ));
