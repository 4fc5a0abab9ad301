import { symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { BLOCKS } from '../package/docs.js';
import { mockProvider, post } from '../relay/kit.js';
import { cli, envFor, run, scratchFolder } from '../relay/processes.js';
import { as, startEverything, toolClient } from './kit.js';

const RECIPES = BLOCKS.filter(({ page }) => page === 'docs/server-tools.md');
const recipe = (language) => RECIPES.find(({ lang }) => lang === language).text;

async function urlOf(program) {
  await expect.poll(() => program.output).toContain('listening on');
  return /http:[^,\s]+/.exec(program.output)[0];
}

test('each recipe is under 20 lines', () => {
  expect(RECIPES.map(({ lang, text }) => [lang, text.split('\n').length < 20])).toEqual([
    ['html', true],
    ['ts', true],
    ['json', true],
  ]);
});

test('the recipe for your own tools runs', async () => {
  const cwd = scratchFolder();
  const shop = `const userOf = (request) => request.headers.get('x-user');
    const refund = (user, order, key) => ({ user, order, key });`;
  const start = `import { createServer } from 'node:http';
    import { toNodeListener } from 'webmcp-chat/server';
    const server = createServer(toNodeListener(relay)).listen(0, '127.0.0.1', () =>
      console.log('listening on http://127.0.0.1:' + server.address().port));`;
  const program = [shop, recipe('ts').replace(/^declare .*/gm, ''), start].join('\n');
  const entry = import.meta.url.replace(/test\/server-tools.*/, 'dist/lib/server/index.js');
  const provider = await mockProvider();
  writeFileSync(
    join(cwd, 'relay.mjs'),
    program.replaceAll('webmcp-chat/server', entry).replace('apiKey:', `baseURL: '${provider.baseURL}', $&`),
  );
  const url = await urlOf(run(process.execPath, ['relay.mjs'], { cwd, env: envFor(provider) }));

  const { text } = await toolClient(url).call(
    'refund_order',
    { order: 'A1' },
    as('ada', { id: 'call-0001' }),
  );
  expect(JSON.parse(text)).toEqual({ user: 'ada', order: 'A1', key: 'call-0001' });
  await (await fetch(`${url}/chat/completions`, post(undefined, as('ada')))).text();
  expect(provider.requests[0].body.messages[0].content).toContain('customer ada');
});

test('the recipe for MCP servers runs', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'mcp.json'), recipe('json'));
  // There `npx` finds the server, and installs nothing.
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  const env = {
    ...envFor(await mockProvider()),
    BILLING_URL: (await startEverything()).url,
    BILLING_TOKEN: 't',
  };
  const relay = cli(['serve', '--port', '0', '--mcp', 'mcp.json'], { cwd, env });
  const { wholeList, call } = toolClient(await urlOf(relay));
  await wholeList();
  expect((await call('get-sum', { a: 2, b: 3 })).text).toContain('is 5');
  expect((await call('echo', { message: 'hello' })).text).toContain('Echo: hello');
});
