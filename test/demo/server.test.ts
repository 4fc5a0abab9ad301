import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedModel } from '../../src/testing/index.js';
import { startSite } from '../support/site.js';
import { useDemo } from './support.js';

const start = useDemo();

/** Runs what `npm start` runs after the build, in a folder with this `.env`. Resolves when it is up or has ended. */
async function launch(dotEnv) {
  const cwd = await mkdtemp(join(tmpdir(), 'webmcp-chat-demo-'));
  await writeFile(join(cwd, '.env'), dotEnv);
  const script = fileURLToPath(new URL('../../demo/server/start.js', import.meta.url));
  const child = spawn(process.execPath, [script], { cwd, env: {} });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await closed;
    await rm(cwd, { recursive: true });
  });
  let output = '';
  const up = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (output += text).includes('  Model ') && resolve(undefined));
  });
  await Promise.race([up, closed]);
  return { output, exitCode: child.exitCode };
}

test('it relays to the provider in .env, on a free port when PORT is taken', async () => {
  const provider = await startSite({ model: scriptedModel(['Hello.']) });
  onTestFinished(() => provider.close());
  const { port } = new URL(provider.origin);
  const { output } = await launch(
    `OPENAI_BASE_URL=${provider.origin}/api/chat\nOPENAI_MODEL=mine\nPORT=${port}\n`,
  );
  expect(output).toContain(`Port ${port} is taken`);

  const [, shop] = /Shop +(\S+)\//.exec(output);
  const response = await fetch(`${shop}/api/chat/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: shop },
    body: JSON.stringify({ stream: true, messages: [{ role: 'user', content: 'Hi' }] }),
  });
  expect(await response.text()).toContain('Hello.');
  expect(provider.model.requests[0].model).toBe('mine');
});

test.each([
  ['PORT=eighty', 'PORT must be a number'],
  ['OPENAI_API_KEY=sk-test\nPORT=0', 'OPENAI_MODEL'],
  ['OPENAI_API_KEY=unknown\nOPENAI_MODEL=m\nPORT=0', 'RELAY_PROVIDER or OPENAI_BASE_URL'],
])('with %j it stops and names the setting', async (dotEnv, message) => {
  expect(await launch(dotEnv)).toEqual({ exitCode: 1, output: expect.stringContaining(message) });
});

test('only the shop may frame the cart and the assistant', async () => {
  const { origins } = await start();
  const policyOf = async (origin) => (await fetch(origin)).headers.get('content-security-policy');
  expect(await policyOf(origins.chat)).toBe(`frame-ancestors ${origins.shop}`);
  expect(await policyOf(origins.cart)).toBe(`frame-ancestors ${origins.shop}`);
  expect(await policyOf(origins.shop)).toBe("frame-ancestors 'none'");
});

test('it serves only its own folders, and only to loopback names', async () => {
  const { origins } = await start();
  const statusOf = async (options) => (await once(get(origins.shop, options), 'response'))[0].statusCode;
  expect(await statusOf({ headers: { host: 'localhost' } })).toBe(200);
  expect(await statusOf({ headers: { host: 'shop.example' } })).toBe(403);
  expect(await statusOf({ path: '/webmcp-chat/../package.json' })).toBe(404);
});
