import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { element } from './manifest.js';
import { sh, SOURCES, tool, typeCheck } from './programs.js';

const projects = inject('projects');
const tarball: string = inject('tarball');

const ENTRIES = {
  'webmcp-chat': ['WebMCPChat'],
  'webmcp-chat/agent': ['createAgent', 'chatCompletions'],
  'webmcp-chat/polyfill': [],
  'webmcp-chat/server': ['createChatHandler', 'toNodeListener'],
  'webmcp-chat/testing': ['scriptedModel', 'callTool'],
};

test('publint finds nothing', async () => {
  const report = await sh(`${tool('publint')} run "${tarball}" --strict`, projects.tarball);
  expect(report).toContain('All good');
});

test('attw finds types for every entry, in Node and in bundlers', async () => {
  const report = await sh(`${tool('attw')} "${tarball}" --profile esm-only`, projects.tarball);
  for (const entry of Object.keys(ENTRIES)) expect(report).toContain(`"${entry}"`);
});

describe.each(SOURCES)('installed from %s', (source) => {
  const project = projects[source];
  const { resolve } = createRequire(join(project, 'package.json'));

  test.each(Object.entries(ENTRIES))('Node imports %s without a DOM', async (entry, names) => {
    const script = `console.log(JSON.stringify(Object.keys(await import('${entry}'))))`;
    const exported = JSON.parse(await sh(`node --input-type=module -e "${script}"`, project));
    expect(exported).toEqual(expect.arrayContaining(names));
  });

  test('the browser files and their chunks can be resolved', () => {
    const dist = dirname(resolve('webmcp-chat/dist/webmcp-chat.js'));
    const chunks = readdirSync(join(dist, 'chunks')).map((name) => `chunks/${name}`);
    expect(chunks).not.toEqual([]);
    for (const file of ['embed.js', 'polyfill.js', ...chunks])
      expect(resolve(`webmcp-chat/dist/${file}`)).toBe(join(dist, file));
  });

  test('the manifest comes along, and names a module that exists', () => {
    const root = dirname(resolve('webmcp-chat/package.json'));
    const read = (name) => JSON.parse(readFileSync(join(root, name), 'utf8'));
    const [module] = read(read('package.json').customElements).modules;
    expect(module.declarations[0].tagName).toBe('webmcp-chat');
    expect(join(root, module.path)).toBe(resolve('webmcp-chat'));
  });

  test('no source, model runtime, browser or install script comes along', () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    const unwanted = Object.keys(packages).filter(
      (path) => packages[path].hasInstallScript || /llama|playwright|puppeteer/.test(path),
    );
    expect(unwanted).toEqual([]);
    for (const folder of ['src', 'demo', 'test', 'bench'])
      expect(existsSync(join(project, 'node_modules/webmcp-chat', folder)), folder).toBe(false);
  });
});

describe('types', () => {
  const check = (name: string, code: string, options?: object) =>
    typeCheck(join(projects.tarball, 'types', name), { 'main.ts': code }, options);

  test.each(['webmcp-chat', 'webmcp-chat/polyfill'])('%s declares document.modelContext', async (entry) => {
    const code = `import '${entry}';
      await document.modelContext?.registerTool({ name: 'a', description: 'A', execute: () => 'ok' });
      // @ts-expect-error A tool needs a name.
      await document.modelContext?.registerTool({ description: 'A', execute: () => 'ok' });`;
    expect(await check(entry, code)).toBe('');
  });

  test("the declarations of the browser's entries need nothing of Node's", async () => {
    const code = `import 'webmcp-chat/agent'; import 'webmcp-chat/testing';`;
    expect(await check('browser', code, { module: 'preserve' })).toBe('');
  });

  test('the manifest has exactly the typed events, each with its type', async () => {
    const listed = element.events.map(({ name, type }) => `'${name}': ${type.text};`).join('\n');
    const code = `import type { Failure, Feedback, Message, Status, Tool, ToolCall, Usage } from 'webmcp-chat';
      import type { WebMCPChatEventMap } from 'webmcp-chat';
      interface Listed { ${listed} }
      export const listed = (events: WebMCPChatEventMap): Listed => events;
      export const complete = (type: keyof WebMCPChatEventMap): keyof Listed => type;`;
    expect(await check('events', code)).toBe('');
  });
});
