import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** What each folder of src/ may import besides itself and `shared`. A folder may name only folders above it. */
const MAY_IMPORT = {
  shared: [],
  markdown: [],
  polyfill: [],
  indexer: [],
  server: ['indexer'],
  agent: [],
  sources: ['agent'],
  providers: ['agent'],
  storage: ['agent'],
  testing: ['agent'],
  inspector: ['agent', 'sources', 'providers'],
  chat: ['agent', 'sources', 'providers', 'storage', 'inspector'],
  ui: ['agent', 'chat', 'markdown'],
  frame: ['agent', 'sources', 'chat'],
  element: ['agent', 'sources', 'chat', 'ui', 'frame'],
};
const ENTRIES = ['headless.ts', 'index.ts'];

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((name) => name.replaceAll('\\', '/'))
  .filter((name) => /(?<!\.test|\.d)\.ts$/.test(name));

/** Static, dynamic and type imports alike. */
const imports = new Map(
  files.map((file) => [
    file,
    Array.from(readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import[ (])'(\..*?)\.js'/g), (match) =>
      posix.join(posix.dirname(file), `${match[1]}.ts`),
    ),
  ]),
);
const folderOf = (file) => file.split('/')[0];

test('the root of src/ holds only the entries', () => {
  expect(files.filter((file) => !file.includes('/')).sort()).toEqual(ENTRIES);
});

test('the allow-list runs one way', () => {
  const folders = Object.keys(MAY_IMPORT);
  for (const [index, folder] of folders.entries())
    expect(folders.slice(0, index), folder).toEqual(expect.arrayContaining(MAY_IMPORT[folder]));
});

test('each folder imports only what it may', () => {
  const forbidden = [...imports].flatMap(([file, targets]) => {
    if (ENTRIES.includes(file)) return [];
    const allowed = [folderOf(file), 'shared', ...MAY_IMPORT[folderOf(file)]];
    return targets.filter((target) => !allowed.includes(folderOf(target))).map((to) => `${file} → ${to}`);
  });
  expect(forbidden).toEqual([]);
});

test('there is no import cycle', () => {
  const visited = new Set();
  function cyclesFrom(file, path) {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(' → ')];
    if (visited.has(file)) return [];
    visited.add(file);
    return (imports.get(file) ?? []).flatMap((target) => cyclesFrom(target, [...path, file]));
  }
  expect(files.flatMap((file) => cyclesFrom(file, []))).toEqual([]);
});
