import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasForeignUrl } from './foreign-urls.js';

const isForeign = (text) => hasForeignUrl({ text }, ['https://www.shop.example']);

test.each([
  'https://other.test',
  'other.test/x?d=1',
  'other.test:8443/x',
  'other.test#d',
  'user@other.test/x',
  '203.0.113.5/x',
  'secret.other.test',
  'пример.рф/x',
  "https://www.shop.example'@2130706433:8080/secret",
  'https://www.shop.example "@other/secret',
  `https://www.shop.example:${'0'.repeat(400)}443@other/`,
  '/out?to=https%3A%2F%2Fother',
  'ht\ttp:other',
  '/\\other',
  '@2130706433/secret',
  '[::1]/secret',
  'other。test/x',
  'myapp://open',
  'secret.other.zip',
])('%s could carry data to another site', (text) => expect(isForeign(text)).toBe(true));

test.each([
  'www.shop.example/cart',
  'https://www.shop.example/a.b.html',
  '/files/report.pdf',
  'report.pdf',
  'archive.tar.gz',
  'jquery.min.js',
  'size: 42 // or 43',
  'see https://www.shop.example/a and mail bob@mail.example',
  'Is it bob@mail.example?',
  'first.middle.last@mail.other.test',
  'version 1.2.3, size 9.5/10',
])('%s could not', (text) => expect(isForeign(text)).toBe(false));

test('whatever the browser would take to another origin is foreign', () => {
  const home = 'https://www.shop.example';
  const pieces = [
    home,
    'www.shop.example',
    'http:',
    'https:',
    'other',
    '2130706433',
    '443',
    ...'/\\@:.?#\'"<> \t\n\0'.split(''),
  ];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 7 }), (parts) => {
    const text = parts.join('');
    const url = URL.canParse(text, home) && new URL(text, home);
    return !url || !url.protocol.startsWith('http') || url.origin === home || isForeign(text);
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
});
