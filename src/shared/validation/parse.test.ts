import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseArguments } from './parse.js';

test.each([
  ['', {}],
  [' null ', {}],
  ['{"a":[1.50,1e3,-0.1,9007199254740991]}', { a: [1.5, 1000, -0.1, 9007199254740991] }],
  ['{"id":"1844674407370955161"}', { id: '1844674407370955161' }],
  [JSON.stringify('{"a":1}'), { a: 1 }],
])('reads %s', (text, input) => {
  expect(parseArguments(text)).toEqual({ input, issues: [] });
});

test.each(['{"id": ', '[]', '2', '"tent"', '"null"', '{}{}'])('%s is no object', (text) => {
  expect(parseArguments(text).issues).toEqual([
    { path: '', message: 'The arguments must be one valid JSON object.' },
  ]);
});

test('a number that would be rounded is named, with the way out', () => {
  expect(parseArguments('{"id":1844674407370955161}').issues).toEqual([
    {
      path: '/id',
      message: 'id is 1844674407370955161, which a number cannot hold exactly. Write it as a string.',
    },
  ]);
});

test.each([
  ['{"a\\"":"[,", "b" : [[], {"c":1}, {"d/e":9007199254740993}]}', '/b/2/d~1e'],
  ['{"a":1e999}', '/a'],
  ['{"a":1e-999}', '/a'],
  ['{"a":0.12345678901234567891}', '/a'],
  [JSON.stringify('{"id":1844674407370955161}'), '/id'],
  [`{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`, ''],
])('refuses what cannot arrive as written: case %#', (text, path) => {
  expect(parseArguments(text).issues.map((issue) => issue.path)).toEqual([path]);
});

test('a whole number is kept to the digit or refused, and every double is kept', () => {
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 20n), 10n ** 20n), (id) => {
      const { input, issues } = parseArguments(`{"id":${id}}`);
      expect(issues.length ? 'refused' : JSON.stringify(input)).toBeOneOf(['refused', `{"id":${id}}`]);
    }),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
      expect(parseArguments(JSON.stringify({ value })).issues).toEqual([]);
    }),
    { seed: 1 },
  );
});
