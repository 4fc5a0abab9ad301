import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generateFiles } from '../../scripts/api/files.js';
import { WebMCPChat } from '../../src/element/element.js';
import { TOKENS } from '../../src/ui/tokens.js';
import { element, namesOf } from './manifest.js';

const ui = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((name) => /^(ui|markdown).(?!texts).*(?<!\.test)\.ts$/.test(name))
  .map((name) => readFileSync(`src/${name}`, 'utf8'))
  .join('\n');

/** The distinct words of the first groups of the patterns, in the source of the UI. */
function found(...patterns: RegExp[]) {
  const matches = patterns.flatMap((pattern) => [...ui.matchAll(pattern)]);
  return [...new Set(matches.flatMap((match) => match[1].match(/[\w-]+/g) ?? []))].sort();
}

test('the manifest and the reference are what "npm run docs:api" writes', async () => {
  for (const [path, text] of Object.entries(await generateFiles()))
    expect(readFileSync(path, 'utf8'), path).toBe(text);
});

test('the manifest has the attributes that the element observes', () => {
  expect(namesOf(element.attributes)).toEqual(WebMCPChat.observedAttributes.toSorted());
});

test('the manifest has every reactive property, and knows which are reflected', () => {
  WebMCPChat.finalize();
  const properties = [...WebMCPChat.elementProperties].filter(([name]) => name !== 'lang');
  const reflected = properties.filter(([, { reflect }]) => reflect).map(([name]) => String(name));
  expect(namesOf(element.members)).toEqual(expect.arrayContaining(properties.map(([name]) => name)));
  expect(namesOf(element.members.filter(({ reflects }) => reflects))).toEqual(reflected.sort());
});

test('the tables of docs/theming.md have the slots of the UI', () => {
  expect(namesOf(element.slots)).toEqual(found(/(?:<slot name="|'slot'\), { name: ')([\w-]+)/g));
});

test('the tables of docs/theming.md have the tokens of the UI', () => {
  expect(namesOf(element.cssProperties)).toEqual(found(/(--webmcp-chat-[a-z-]+)/g));
  expect(namesOf(element.cssProperties)).toEqual(TOKENS.toSorted());
});

test('the tables of docs/theming.md have the parts of the UI', () => {
  const parts = found(
    /\spart(?:="| = '|: ')([a-z -]+)/g,
    /\.part\.(?:add|toggle)\(((?:'[a-z-]+',? ?)+)/g,
    /(?<![\w.])(?:iconButton|textButton|callout|toggle|rate)\(\s*['`]([a-z -]+)/g,
    /\buserBubble\(\w+, \w+, '([a-z -]+)/g,
  );
  expect(namesOf(element.cssParts)).toEqual(parts);
});
