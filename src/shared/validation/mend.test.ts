import { expect, test } from 'vitest';
import { validate } from './validate.js';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const number = { type: 'number' };
const string = { type: 'string' };
const field = (schema, value) =>
  validate(object({ field: schema }, { required: ['field'] }), { field: value });

test.each([
  [number, '2', 2],
  [number, '19.90', 19.9],
  [{ type: 'boolean' }, 'false', false],
  [{ enum: ['Small', 'Large'] }, 'LARGE', 'Large'],
  [{ enum: ['41', '42'] }, 42, '42'],
  [{ enum: [41, 42] }, '42', 42],
  [{ type: 'array', items: number }, '[1,"2"]', [1, 2]],
  [{ prefixItems: [string, number] }, ['1', '2'], ['1', 2]],
  [{ anyOf: [number, { type: 'integer' }, { type: 'null' }] }, '2', 2],
  [object({ a: string, b: { type: ['string', 'null'] } }), { a: null, b: null }, { b: null }],
  [object({ a: { type: 'integer', default: 1 } }), { a: null }, { a: 1 }],
  [{ additionalProperties: { allOf: [number] } }, { a: '2' }, { a: 2 }],
  [{ if: { required: ['a'] }, else: object({ b: number }) }, { b: '2' }, { b: 2 }],
  [
    {
      oneOf: [object({ kind: { const: 'card' }, n: string }), object({ kind: { const: 'cash' }, n: number })],
    },
    { kind: 'Cash', n: '2' },
    { kind: 'cash', n: 2 },
  ],
  [
    { anyOf: [object({ a: number, b: { default: 1 } }, { required: ['b'] }), { type: 'null' }] },
    { a: '2' },
    { a: 2, b: 1 },
  ],
])('%j reads %j as %j', (schema, written, mended) => {
  expect(field(schema, written)).toEqual({ input: { field: mended }, issues: [] });
});

test.each([
  [number, '1,500'],
  [number, '1.500'],
  [number, ''],
  [number, '0x10'],
  [number, '007'],
  [number, '1844674407370955161'],
  [number, null],
  [{ type: 'integer' }, '2.5'],
  [{ type: 'boolean' }, 'no'],
  [{ type: 'boolean' }, 0],
  [string, 2],
  [{ type: 'array' }, 'a'],
  [{ type: 'array' }, '[1844674407370955161]'],
  [{ type: 'array', items: number }, [1, null]],
  [{ enum: ['mb', 'MB'] }, 'Mb'],
  [{ anyOf: [{ type: 'boolean' }, { enum: ['TRUE'] }] }, 'true'],
  [{ anyOf: [{ enum: ['mb', 'MB'] }, { enum: ['mB'] }] }, 'Mb'],
  [{ anyOf: [object({ a: number }), object({ b: number })] }, { a: '1', b: '2' }],
])('%j makes no guess at %j', (schema, written) => {
  const { input, issues } = field(schema, written);
  expect(input).toEqual({ field: written });
  expect(issues).not.toEqual([]);
});

test('only what cannot be mended is reported', () => {
  const { issues } = validate(object({ a: number, b: number }), { a: '2', b: 'two' });
  expect(issues).toEqual([{ path: '/b', message: 'b must be a number.' }]);
});

test('a field named __proto__ stays a field', () => {
  const { input } = validate({ additionalProperties: number }, JSON.parse('{"__proto__":"2"}'));
  expect(JSON.stringify(input)).toBe('{"__proto__":2}');
});
