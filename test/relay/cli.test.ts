import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ANSWER, hold, KEY, mockProvider, read, serve } from './kit.js';
import { cli, envFor, scratchFolder, startProcess } from './processes.js';

function folderWith(dotEnv) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, '.env'), dotEnv);
  return cwd;
}

test.each(['utf8', 'utf16le'])('serves on loopback from a .env saved on Windows as %s', async (encoding) => {
  const { baseURL, requests } = await mockProvider();
  const lines = [
    `\uFEFFOPENAI_API_KEY = "${KEY}"`,
    `export OPENAI_BASE_URL=${baseURL}/ # local`,
    'OPENAI_MODEL=small',
    '  # OPENAI_MODEL=large',
    'RELAY_INSTRUCTIONS="Café\r\nrules"',
    'relay_max_output_tokens=1,000',
    'RELAY_PRICES={"input":1000,"output":1000}',
    'RELAY_ALLOWED_ORIGINS=',
  ];
  const relay = await startProcess({ cwd: folderWith(Buffer.from(lines.join('\r\n'), encoding)) });
  expect(relay.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await relay.health()).toEqual({ status: 'ok' });
  expect((await relay.ask()).text).toBe(ANSWER);
  expect(requests[0].body).toMatchObject({ model: 'small', max_tokens: 1000 });
  expect(requests[0].body.messages[0].content).toMatch(/^Café\nrules/);
  await expect.poll(() => relay.output).toContain('"cost":0.015');
  expect(relay.output).not.toContain(KEY);
});

test("the environment wins, but its key does not go to the file's provider", async () => {
  const { baseURL, requests } = await mockProvider();
  const cwd = folderWith(`OPENAI_API_KEY=${KEY}\nOPENAI_BASE_URL=${baseURL}\nOPENAI_MODEL=file`);
  await (await startProcess({ cwd, env: { OPENAI_API_KEY: 'sk-for-another', OPENAI_MODEL: 'shell' } })).ask();
  expect(requests).toMatchObject([{ body: { model: 'shell' }, headers: { authorization: `Bearer ${KEY}` } }]);
});

test("the environment's key does not go to a server that the file names without one", async () => {
  const { baseURL, requests } = await mockProvider();
  const cwd = folderWith(`OPENAI_BASE_URL=${baseURL}\nOPENAI_MODEL=m`);
  const relay = await startProcess({ cwd, env: { OPENAI_API_KEY: KEY } });
  expect((await relay.ask()).text).toBe(ANSWER);
  expect(JSON.stringify(requests[0].headers)).not.toContain(KEY);
  expect(relay.output).toContain('OPENAI_API_KEY in the environment is ignored');
});

test("the file's key does not go to the environment's provider", async () => {
  const [own, other] = [await mockProvider(), await mockProvider()];
  const cwd = folderWith(`OPENAI_API_KEY=${KEY}\nOPENAI_BASE_URL=${own.baseURL}\nOPENAI_MODEL=m`);
  const relay = await startProcess({ cwd, env: { OPENAI_BASE_URL: other.baseURL } });
  await relay.ask();
  expect([own.requests.length, other.requests.length]).toEqual([1, 0]);
  expect(relay.output).toContain('OPENAI_BASE_URL in the environment is ignored');
});

test('refuses a page that has pointed its own name at the relay', async () => {
  const relay = await startProcess({ env: envFor(await mockProvider()) });
  const headers = {
    origin: relay.url.replace('127.0.0.1', 'other.example'),
    'sec-fetch-site': 'same-origin',
  };
  expect((await relay.ask({ headers })).status).toBe(403);
});

test('on SIGTERM takes no new request, finishes its replies and exits', async () => {
  const provider = await mockProvider(hold);
  const relay = await startProcess({ env: envFor(provider) });
  const response = await relay.send();
  relay.child.kill('SIGTERM');
  await expect.poll(() => relay.output).toContain('Finishing');
  await expect(relay.health()).rejects.toThrow();
  provider.requests[0].response.end(ANSWER);
  expect((await read(response)).events.at(-1)).toBe('[DONE]');
  expect(await relay.exited).toBe(0);
});

test('on a second signal cuts its replies, visibly', async () => {
  const relay = await startProcess({ env: envFor(await mockProvider(hold)) });
  const response = await relay.send();
  relay.child.kill('SIGINT');
  await expect.poll(() => relay.output).toContain('Finishing');
  await expect.poll(() => relay.child.kill('SIGINT')).toBe(false);
  await expect(response.text()).rejects.toThrow();
  expect(relay.output).toContain('"outcome":"aborted"');
});

const valid = 'OPENAI_MODEL=m\nOPENAI_BASE_URL=http://127.0.0.1:1\n';

test.each([
  [['serve'], '', 'OPENAI_MODEL is required'],
  [['serve'], 'OPENAI_MODEL=m', 'OPENAI_API_KEY is required'],
  [['serve'], 'OPENAI_MODEL=m\nOPENAI_API_KEY=unknown', 'RELAY_PROVIDER or OPENAI_BASE_URL is required'],
  [['serve'], `${valid}RELAY_TOKENS_PER_DAY=1.000`, 'RELAY_TOKENS_PER_DAY must be a positive whole number'],
  [['serve'], `${valid}RELAY_TOKEN_PER_DAY=5`, 'RELAY_TOKEN_PER_DAY in .env is not a known setting'],
  [['serve'], `${valid}REDIS_URL=localhost`, 'REDIS_URL must be a URL'],
  [['serve'], Buffer.from(`${valid}RELAY_INSTRUCTIONS=Café`, 'latin1'), 'Save the file as UTF-8'],
  [['serve'], `${valid}RELAY_INSTRUCTIONS=The #1 tea shop.`, 'Put its value in quotes'],
  [['serve'], `${valid}RELAY_PRICES=2`, 'RELAY_PRICES must be a JSON object such as'],
  [['serve', '--port', 'web'], valid, 'The port must be a number'],
  [['serve', '--env', 'absent.env'], valid, 'absent.env'],
  [['serve', '--prot'], valid, '--prot'],
  [['start'], '', 'no command "start"'],
  [['copy'], '', 'Name one folder'],
])('%j stops with a clear message (%#)', async (args, dotEnv, message) => {
  const program = cli(args, { cwd: folderWith(dotEnv) });
  expect(await program.exited).toBe(1);
  expect(program.output).toContain(message);
  expect(program.output).not.toContain('    at ');
});

test('says when its port is taken', async () => {
  const { port } = new URL(await serve(() => {}));
  const program = cli(['serve'], { cwd: folderWith(`${valid}PORT=${port}`) });
  expect([await program.exited, program.output]).toEqual([1, expect.stringContaining('in use')]);
});

test('--help and the manual name the same settings', async () => {
  const program = cli(['--help']);
  expect(await program.exited).toBe(0);
  const names = (text) => new Set(text.match(/\b(OPENAI|RELAY|REDIS)_[A-Z_]+/g));
  expect(names(program.output)).toEqual(
    names(['relay', 'server-tools'].map((name) => readFileSync(`docs/${name}.md`, 'utf8')).join()),
  );
});

test('copy writes the browser files, and removes nothing', async () => {
  const folder = join(scratchFolder(), 'public', 'web chat');
  expect(await cli(['copy', folder]).exited).toBe(0);
  expect(readdirSync(folder)).toEqual(['chunks', 'embed.js', 'polyfill.js', 'webmcp-chat.js']);
  expect(readdirSync(join(folder, 'chunks'))).toEqual(readdirSync('dist/chunks'));
  writeFileSync(join(folder, 'chunks', 'old.js'), '');
  expect(await cli(['copy', folder]).exited).toBe(0);
  expect(existsSync(join(folder, 'chunks', 'old.js'))).toBe(true);
});
