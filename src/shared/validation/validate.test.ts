import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { validate } from './validate.js';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const optional = (type) => ({ anyOf: [{ type }, { type: 'null' }], default: null });
const accepted = (input) => ({ input, issues: [] });
const pathsRefused = (schema, input) => [...new Set(validate(schema, input).issues.map(({ path }) => path))];

describe('defaults', () => {
  const kind = (name) => ({ const: name, default: name });
  const payment = object({
    method: {
      anyOf: [
        object({ kind: kind('card'), last4: optional('string') }),
        object({ kind: kind('invoice'), vat: optional('string'), days: { default: 30 } }),
      ],
    },
  });

  test('do not choose between branches that both fit', () => {
    expect(validate(payment, { method: { vat: 'DE1' } })).toEqual(accepted({ method: { vat: 'DE1' } }));
  });

  test('come from the one branch that fits', () => {
    expect(validate(payment, { method: { kind: 'invoice' } })).toEqual(
      accepted({ method: { kind: 'invoice', days: 30 } }),
    );
  });

  test('fill a required field inside a union', () => {
    const schema = z.toJSONSchema(z.object({ page: z.object({ size: z.number().default(10) }).nullable() }));
    expect(validate(schema, { page: {} })).toEqual(accepted({ page: { size: 10 } }));
  });

  test('of null are added only where the field is required, and a written null stays', () => {
    const fields = { name: optional('string'), phone: optional('string'), note: optional('string') };
    const schema = object(fields, { required: ['note'] });
    expect(validate(schema, { name: null })).toEqual(accepted({ name: null, note: null }));
  });

  test('never make valid arguments invalid', () => {
    const oneOf = [{ required: ['id'] }, { required: ['scope'] }];
    const schema = object({ id: { type: 'string' }, scope: { default: 'all' } }, { oneOf });
    expect(validate(schema, { id: '1' })).toEqual(accepted({ id: '1' }));
  });
});

describe('a schema in the dialect of OpenAPI 3.0', () => {
  const openApi = (shape) => z.toJSONSchema(z.object(shape), { target: 'openapi-3.0' });

  test('has exclusive bounds', () => {
    const schema = openApi({ price: z.number().positive(), rate: z.number().lt(100) });
    expect(pathsRefused(schema, { price: 0.5, rate: 50 })).toEqual([]);
    expect(pathsRefused(schema, { price: 0, rate: 100 })).toEqual(['/price', '/rate']);
  });

  test('allows null beside an enum or a union', () => {
    const schema = openApi({
      size: z.enum(['S']).nullable(),
      id: z.union([z.string(), z.number()]).nullable(),
    });
    expect(pathsRefused(schema, { size: null, id: null })).toEqual([]);
    expect(pathsRefused(schema, { size: 'XL', id: true })).toEqual(['/size', '/id']);
  });

  test('has the default of a nullable reference', () => {
    const schema = object(
      { size: { nullable: true, $ref: '#/$defs/Size' } },
      { $defs: { Size: { default: 'M' } } },
    );
    expect(validate(schema, {})).toEqual(accepted({ size: 'M' }));
  });

  test('refers to components, where formats and patterns are left to the tool too', () => {
    const Slot = object({
      at: { type: 'string', format: 'date-time' },
      code: { type: 'string', pattern: '\\-' },
      seats: { type: 'integer', default: 1 },
    });
    const slot = { nullable: true, allOf: [{ $ref: '#/components/schemas/Slot' }] };
    const schema = object({ slot }, { components: { schemas: { Slot } } });
    expect(validate(schema, { slot: { at: 'noon' } })).toEqual(accepted({ slot: { at: 'noon', seats: 1 } }));
    expect(pathsRefused(schema, { slot: null })).toEqual([]);
    expect(pathsRefused(schema, { slot: { code: '-', seats: 'many' } })).toContain('/slot/seats');
  });
});
