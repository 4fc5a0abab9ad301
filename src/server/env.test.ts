import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadEnv } from './env.js';

const [HERE, THERE] = ['http://127.0.0.1:1/v1', 'http://127.0.0.1:2/v1'];

function load(text, shell = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'env-'));
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => (warn.mockRestore(), rmSync(folder, { recursive: true })));
  writeFileSync(join(folder, '.env'), text);
  return loadEnv(join(folder, '.env'), shell);
}

test.each([
  'The #1 tea shop.',
  'We are the "#1" tea shop.',
  '"We are the "#1" tea shop."',
  'Sell tea.\r\nGive no discounts.',
  '"You work for "Tea & Co".\nGive no discounts."',
  "'You are the shop's assistant.\nGive no discounts.'",
  "'We're the #1 tea shop.'",
  '"""\nSell tea.\n"""',
  '"Sell tea.\nGive no discounts.',
  '\nSell tea.',
])('instructions that would be cut are refused: %j', (typed) => {
  expect(() => load(`RELAY_INSTRUCTIONS=${typed}\nOPENAI_MODEL=m\n`)).toThrow(
    /RELAY_INSTRUCTIONS .* would be cut/,
  );
});

test.each([
  ['"The #1 tea shop." # ours\n\n# Next', 'The #1 tea shop.'],
  ['"Sell tea."\n; a note\n[database]', 'Sell tea.'],
  ["'Sell tea.' # don't edit", 'Sell tea.'],
  [' # optional', undefined],
  ['"Say "hi" to all"', 'Say "hi" to all'],
  ['"Sell tea.\\nPORT is a wine."', 'Sell tea.\nPORT is a wine.'],
  [
    '`# Rules\nIt\'s "tea".\nPORT is a wine.\ntone=kind`',
    '# Rules\nIt\'s "tea".\nPORT is a wine.\ntone=kind',
  ],
])('instructions that are whole are taken: %j', (typed, value) => {
  expect(load(`RELAY_INSTRUCTIONS=${typed}\nOPENAI_MODEL=m\n`)).toEqual({
    RELAY_INSTRUCTIONS: value,
    OPENAI_MODEL: 'm',
  });
});

test.each([
  ['RELAY_ALLOWED_ORIGINS=https://a.example,\n  https://b.example', /RELAY_ALLOWED_ORIGINS .* would be cut/],
  ['set RELAY_TOKENS_PER_DAY=1000', /RELAY_TOKENS_PER_DAY .* cannot be read/],
  [`$Env:OPENAI_BASE_URL="${HERE}"`, /OPENAI_BASE_URL .* cannot be read/],
  [`export OPENAI_API_BASE ${HERE}`, /OPENAI_API_BASE .* cannot be read/],
  ['RELAY_TOKENS_PER_DAY 1000', /RELAY_TOKENS_PER_DAY .* cannot be read/],
])('a line that would be skipped is refused: %j', (text, message) => {
  expect(() => load(text)).toThrow(message);
});

test('the older name of the base URL counts', () => {
  expect(load(`OPENAI_API_KEY=k\nOPENAI_API_BASE=${HERE}`)).toEqual({
    OPENAI_API_KEY: 'k',
    OPENAI_BASE_URL: HERE,
  });
});

test("the file's headers do not go to the environment's provider", () => {
  const file = `OPENAI_BASE_URL=${HERE}\nRELAY_EXTRA_HEADERS={"api-key":"secret"}`;
  expect(load(file, { OPENAI_BASE_URL: THERE })).toEqual({ OPENAI_BASE_URL: THERE });
});

test('a key from the environment serves a file that names no provider', () => {
  expect(load('OPENAI_MODEL=m', { OPENAI_API_KEY: 'k' })).toEqual({ OPENAI_API_KEY: 'k', OPENAI_MODEL: 'm' });
});

test.each([
  ['OpenAI', 'sk-proj-1', 'sk-proj-1'],
  ['gemini', 'AQ.1', 'AQ.1'],
  ['openai', 'sk-ant-1', undefined],
  ['openai', 'unknown', undefined],
])(
  'a file that names %s takes the key %s from the environment only if it is theirs',
  (provider, key, taken) => {
    expect(load(`RELAY_PROVIDER=${provider}`, { OPENAI_API_KEY: key }).OPENAI_API_KEY).toBe(taken);
  },
);

test("a file that sets both key and provider ignores the environment's key", () => {
  const env = load('RELAY_PROVIDER=openai\nOPENAI_API_KEY=sk-proj-file', { OPENAI_API_KEY: 'sk-proj-shell' });
  expect(env.OPENAI_API_KEY).toBe('sk-proj-file');
});

test.each([
  ['sk-ant-2', '{}'],
  ['gsk_2', undefined],
])("the file's headers follow the environment's key %s only to the same provider", (key, headers) => {
  const env = load('OPENAI_API_KEY=sk-ant-1\nRELAY_EXTRA_HEADERS={}', { OPENAI_API_KEY: key });
  expect(env).toEqual({ OPENAI_API_KEY: key, RELAY_EXTRA_HEADERS: headers });
});
