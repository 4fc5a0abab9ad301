import { validate as reference } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { validate } from './validate.js';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const messages = (schema, input) => validate(schema, input).issues.map(({ message }) => message);

describe('beside a full validator, on random schemas', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const small = fc.integer({ min: 0, max: 3 });
  const few = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
  const scalar = fc.constantFrom(
    null,
    true,
    false,
    0,
    1,
    2,
    1.5,
    '',
    'a',
    'A',
    '2',
    'false',
    '[1]',
    '{"a":"1"}',
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 2 }, scalar, scalar, few(tie('value')), fc.dictionary(name, tie('value'))),
  }));
  const type = fc.constantFrom('object', 'array', 'string', 'number', 'integer', 'boolean', 'null');
  const bounds = 'minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems';
  const leaves = {
    ...Object.fromEntries(
      [...bounds.split(' '), 'minProperties', 'maxProperties'].map((key) => [key, small]),
    ),
    enum: few(value, 1),
    required: few(name),
    dependentRequired: fc.dictionary(name, few(name)),
    uniqueItems: fc.boolean(),
    multipleOf: fc.constantFrom(0.5, 2),
  };
  const single =
    'items contains additionalProperties propertyNames not unevaluatedProperties unevaluatedItems';

  function schemas(extra: (node) => object[]) {
    const keyword = ([key, arbitrary]) => fc.record({ [key]: arbitrary });
    const leaf = fc.oneof(fc.record({ type }), fc.oneof(...Object.entries(leaves).map(keyword)));
    const { node } = fc.letrec((tie) => {
      const next = tie('node');
      const branch = fc.oneof(
        ...single.split(' ').map((key) => keyword([key, next])),
        ...['anyOf', 'oneOf', 'allOf', 'prefixItems'].map((key) => keyword([key, few(next, 1)])),
        ...['properties', 'dependentSchemas'].map((key) => keyword([key, fc.dictionary(name, next)])),
        fc.record(Object.fromEntries(['if', 'then', 'else'].map((key) => [key, next]))),
        ...extra(next),
      );
      const merged = few(fc.oneof(leaf, branch, branch), 1).map((parts) => Object.assign({}, ...parts));
      return { node: fc.oneof({ maxDepth: 3 }, leaf, fc.boolean(), { arbitrary: merged, weight: 6 }) };
    });
    return node.map((field) => JSON.parse(JSON.stringify(object({ field }, { required: ['field'] }))));
  }
  const inputs = few(value, 3).map((fields) => fields.map((field) => JSON.parse(JSON.stringify({ field }))));
  const isValid = (schema, input) => reference(input, structuredClone(schema)).valid;
  const forAll = (arbitrary, holds) =>
    fc.assert(
      fc.property(arbitrary, inputs, (schema, list) => list.forEach((input) => holds(schema, input))),
      { seed: 11, numRuns: 1500 },
    );

  test('valid input is never changed, and what is accepted is valid', () => {
    let mended = 0;
    forAll(
      schemas(() => []),
      (schema, written) => {
        const { input, issues } = validate(schema, written);
        if (isValid(schema, written))
          return expect({ input, issues }).toEqual({ input: written, issues: [] });
        if (issues.length) return;
        mended++;
        expect(isValid(schema, input)).toBe(true);
      },
    );
    expect(mended).toBeGreaterThan(5);
  });

  test('valid input is never changed or refused for want of a pattern', () => {
    const patterns = (next) => [
      fc.constantFrom({ pattern: '^a' }, { format: 'email' }),
      fc.record({ patternProperties: fc.record({ '^a': next }) }),
    ];
    forAll(schemas(patterns), (schema, written) => {
      if (isValid(schema, written)) expect(validate(schema, written)).toEqual({ input: written, issues: [] });
    });
  });
});

describe('what is left to the tool', () => {
  test('a condition on a format refuses neither outcome', () => {
    const schema = JSON.parse(
      '{"if":{"properties":{"contact":{"format":"email"}}},"then":{"required":["subject"]}}',
    );
    expect(messages(schema, { contact: '+44 20 7946 0000' })).toEqual([]);
    expect(messages(schema, { contact: 'a@example.com', subject: 'Hello' })).toEqual([]);
    expect(messages({ ...schema, else: { required: ['subject'] } }, { contact: '1' })).toEqual([
      'subject is required.',
    ]);
  });

  test('no regular expression of the page runs, wherever it stands', () => {
    const [pattern, text] = ['^(a+)+$', `${'a'.repeat(60)}!`];
    const schema = {
      patternProperties: { [pattern]: { type: 'string', not: { pattern } } },
      additionalProperties: false,
      propertyNames: { if: { pattern }, else: { pattern } },
    };
    expect(messages(schema, { [text]: text })).toEqual([]);
    expect(messages(schema, { a: [] })).toEqual(['a must be a string.']);
  });

  test('a reference to nowhere, or to itself, does not stop the other checks', () => {
    const schema = object({ a: { $ref: '#/nowhere' }, b: { $ref: '#/properties/b' }, c: { type: 'number' } });
    expect(messages(schema, { a: 1, b: 1, c: 'x' })).toEqual(['c must be a number.']);
  });
});

describe('work is bounded', () => {
  const TOO_LARGE = ['The arguments are too large to check. Send less in one call.'];
  const group = (op) =>
    object({ of: { type: 'array', items: { $ref: '#' } }, op: { const: op } }, { required: ['op'] });
  const leaf = object({ price: { type: 'number' }, unit: { default: 'EUR' } }, { required: ['price'] });
  const filter = { anyOf: [group('and'), group('or'), group('not'), leaf] };
  const nest = (inner, depth = 40) => (depth ? nest({ op: 'not', of: [inner] }, depth - 1) : inner);

  test('a recursive filter is checked, mended and filled forty levels down', () => {
    expect(validate(filter, nest({ price: '5' }))).toEqual({
      input: nest({ price: 5, unit: 'EUR' }),
      issues: [],
    });
    expect(validate(filter, nest({ price: 'low' })).issues).not.toEqual([]);
  });

  test('a long list of unique items is checked', () => {
    const schema = object({ ids: { items: { type: 'integer' }, uniqueItems: true } });
    const ids = Array.from({ length: 20_000 }, (_, index) => index);
    expect(messages(schema, { ids })).toEqual([]);
    expect(messages(schema, { ids: [...ids, 0] })).toEqual(['ids must not repeat an item.']);
  });

  test('a wide union over a long list is refused', () => {
    const anyOf = Array.from({ length: 3000 }, (_, index) => ({ minimum: -index }));
    const ids = Array.from({ length: 50_000 }, (_, index) => index);
    expect(messages(object({ ids: { items: { anyOf } } }), { ids })).toEqual(TOO_LARGE);
  });

  test('defaults that double at each level are refused', () => {
    const next = (index) => ({ $ref: `#/$defs/${index + 1}`, default: {} });
    const levels = Array.from({ length: 40 }, (_, index) => object({ a: next(index), b: next(index) }));
    expect(messages({ $ref: '#/$defs/0', $defs: Object.fromEntries(levels.entries()) }, {})).toEqual(
      TOO_LARGE,
    );
  });
});

test('a union is explained by its nearest branch', () => {
  const kind = (name, more) => object({ kind: { const: name }, ...more });
  const pay = { anyOf: [kind('card', { last4: { maxLength: 4 } }), kind('cash', {}), { type: 'null' }] };
  expect(messages(object({ pay }), { pay: 5 })).toEqual(['pay must be an object or null.']);
  expect(messages(object({ pay }), { pay: { kind: 'iou' } })).toEqual(['pay.kind must be "card" or "cash".']);
});

test('a price is a multiple of a cent', () => {
  const schema = object({ price: { multipleOf: 0.01 } });
  expect(messages(schema, { price: 19.99 })).toEqual([]);
  expect(messages(schema, { price: 19.995 })).toEqual(['price must be a multiple of 0.01.']);
});
