import { isBuiltin } from 'node:module';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { toNodeListener } from '../../src/server/index.js';
import { useChromium } from '../support/chromium.js';
import { ANSWER, HELLO, serve, startRelay } from './kit.js';

const browser = useChromium();

test('the entry for edge runtimes needs no Node module, and leaves what few sites use to other chunks', async () => {
  const builtins = new Set();
  const resolveId = (id) => (isBuiltin(id) ? builtins.add(id) && false : id === 'entry' ? id : undefined);
  const load = (id) => (id === 'entry' ? "export * from 'webmcp-chat/server'" : undefined);
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    plugins: [{ name: 'builtins', enforce: 'pre', resolveId, load }],
    resolve: { conditions: ['workerd'] },
    build: {
      write: false,
      minify: false,
      rolldownOptions: { input: 'entry', preserveEntrySignatures: 'strict' },
    },
  });
  expect(output[0].exports).toContain('createChatHandler');
  const chunks = new Map(output.map((chunk) => [chunk.fileName, chunk]));
  const loadedWith = ({ moduleIds, imports }) => [
    ...moduleIds,
    ...imports.flatMap((name) => (chunks.has(name) ? loadedWith(chunks.get(name)) : [])),
  ];
  expect(
    loadedWith(output[0]).filter((id) => /@anthropic-ai|@opentelemetry|@modelcontextprotocol/.test(id)),
  ).toEqual([]);
  // The rate limiter tries this one, and does without it.
  builtins.delete('async_hooks');
  expect([...builtins]).toEqual([]);
});

test('a page of a listed origin reads replies and refusals, and any other page reads nothing', async () => {
  const blank = () => serve((_, response) => response.end());
  const [listed, other] = [await blank(), await blank()];
  const { handler, requests } = await startRelay({
    allowedOrigins: [listed],
    limits: { requestsPerMinute: 2 },
  });
  const url = `${await serve(toNodeListener(handler))}/chat/completions`;
  const page = await browser.newPage();
  const ask = (padding = 0) =>
    page.evaluate(
      async ([url, body, padding]) => {
        const headers = { 'content-type': 'application/json', authorization: 'Bearer visitor' };
        const response = await fetch(url, { method: 'POST', headers, body: body + ' '.repeat(padding) });
        return {
          status: response.status,
          wait: response.headers.get('retry-after'),
          text: await response.text(),
        };
      },
      [url, JSON.stringify(HELLO), padding],
    );

  await page.goto(other);
  await expect(ask()).rejects.toThrow('Failed to fetch');
  await page.goto(listed);
  expect(await ask()).toMatchObject({ status: 200, text: ANSWER });
  expect(await ask(30e6)).toMatchObject({ status: 413 });
  expect(await ask()).toMatchObject({ status: 429, wait: expect.stringMatching(/^\d+$/) });
  expect(requests).toHaveLength(1);
});
