// Download, conversion and loading, with the real libraries, a stand-in hub and a tiny model.
import { existsSync } from 'node:fs';
import { readdir, readFile, statfs } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import OpenAI from 'openai';
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startLocalModel } from '../../demo/local-model/index.js';
import { installEngine } from '../../demo/local-model/install.js';
import { resolveModel } from '../../demo/local-model/model-file.js';
import { useChromium } from '../support/chromium.js';
import { MAKERS, startHub, temporaryFolder } from './hub.js';
import { runDemo } from './npm-start.js';
import { SHARDS, tinyModel, weightAt } from './tiny-model.js';

vi.mock('node:fs/promises', { spy: true });

const MEGABYTE = 2 ** 20;
const QWEN = 'unsloth/Qwen3-4B-Instruct-2507-GGUF';

beforeAll(() => installEngine(), 600_000);
afterEach(() => vi.unstubAllEnvs());

async function useHub(repositories) {
  const hub = await startHub(repositories);
  const cache = await temporaryFolder();
  const env = { HF_ENDPOINT: hub.url, LOCAL_MODEL_CACHE: cache, LOCAL_MODEL: '', LOCAL_MODEL_THREADS: '1' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  // Away from the checkout, whose .env may name a model.
  const [checkout, cwd] = [process.cwd(), await temporaryFolder()];
  process.chdir(cwd);
  onTestFinished(() => process.chdir(checkout));
  return { hub, cache, env, cwd };
}

test('tries the list in order, converts the makers’ files, and needs no hub the next time', async () => {
  const { hub, cache } = await useHub({ [MAKERS]: tinyModel() });
  const phases = new Set();
  const local = await startLocalModel(({ phase }) => phases.add(phase));
  await local.close();
  expect([...hub.asked]).toEqual([QWEN, 'ggml-org/SmolLM3-3B-GGUF', MAKERS]);
  expect([...phases]).toEqual(['downloading', 'converting', 'loading', 'ready']);
  expect(await readdir(cache)).toEqual(['SmolLM3-3B-Q8_0.gguf']);

  hub.asked.clear();
  expect(await resolveModel()).toBe(join(cache, 'SmolLM3-3B-Q8_0.gguf'));
  expect(hub.asked.size).toBe(0);
});

test('reads the instructions once, for every conversation and for the next start', async () => {
  await useHub({ [MAKERS]: tinyModel() });
  const instructions = 'Be brief. '.repeat(50);
  async function reusedTokens(...questions) {
    const { baseURL, model, close } = await startLocalModel();
    const client = new OpenAI({ baseURL, apiKey: 'none' });
    const counts = [];
    for (const content of questions) {
      const messages = [
        { role: 'system', content: instructions },
        { role: 'user', content },
      ];
      const { usage } = await client.chat.completions
        .stream({ model, messages, max_tokens: 1 })
        .finalChatCompletion();
      counts.push(usage.prompt_tokens_details.cached_tokens);
    }
    await close();
    return counts;
  }
  const [first, second] = await reusedTokens('Hello', 'Good day');
  expect(first).toBe(0);
  expect(second).toBeGreaterThan(instructions.length);
  expect(await reusedTokens('Morning')).toEqual([second]);
});

test('keeps the weights, and reorders the rows of Q and K alone', async () => {
  await useHub({ [MAKERS]: tinyModel() });
  const path = await resolveModel();
  const { gguf } = await import('../../demo/local-model/node_modules/@huggingface/gguf/dist/index.mjs');
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  expect(metadata['tokenizer.ggml.token_type'].slice(256)).toEqual([1, 3, 3, 4, 4, 5, 5, 5]);

  const bytes = await readFile(path);
  function expectRow(name, row, sourceRow) {
    const { offset, shape } = tensorInfos.find((tensor) => tensor.name === `blk.0.${name}.weight`);
    const width = Number(shape[0]);
    for (let column = 0; column < width; column++) {
      const block = Number(tensorDataOffset + offset) + Math.floor((row * width + column) / 32) * 34;
      const half = bytes.readUInt16LE(block);
      const scale = (1 + (half & 1023) / 1024) * 2 ** ((half >> 10) - 15);
      expect(scale * bytes.readInt8(block + 2 + (column % 32))).toBeCloseTo(
        weightAt(sourceRow * width + column),
        2,
      );
    }
  }
  expectRow('ffn_down', 63, 63);
  expectRow('attn_v', 1, 1);
  expectRow('attn_k', 1, 16);
  expectRow('attn_q', 34, 33);
  expectRow('attn_q', 35, 49);
});

test('takes the first model when the hub has it, and the next if that does not load', async () => {
  const files = { 'Qwen3-4B-Instruct-2507-Q4_K_M.gguf': Buffer.from('Not a model.') };
  const { hub } = await useHub({ [QWEN]: files, [MAKERS]: tinyModel() });
  expect(basename(await resolveModel())).toBe(Object.keys(files)[0]);
  expect([...hub.asked]).toEqual([QWEN]);
  const local = await startLocalModel();
  await local.close();
  expect(local.model).toBe('SmolLM3-3B-Q8_0');
});

test('goes on from where an interrupted download stopped', async () => {
  const { hub } = await useHub({ [MAKERS]: tinyModel(4 * MEGABYTE) });
  const release = hub.stallAfter(2 * MEGABYTE);
  const stop = new AbortController();
  const report = ({ done }) => done >= 2 * MEGABYTE && stop.abort();
  await expect(resolveModel({ signal: stop.signal, report })).rejects.toThrow('aborted');

  hub.downloads.length = 0;
  release();
  expect(existsSync(await resolveModel())).toBe(true);
  expect(hub.downloads.length).toBeGreaterThan(0);
  expect(hub.downloads.filter(({ file, start }) => file !== SHARDS[1] || start === 0)).toEqual([]);
});

test('resumes at once when the connection drops', async () => {
  const { hub } = await useHub({ [MAKERS]: tinyModel(4 * MEGABYTE) });
  const release = hub.stallAfter(2 * MEGABYTE);
  const reached = vi.fn();
  const resolving = resolveModel({ report: ({ done }) => done >= 2 * MEGABYTE && reached() });
  await expect.poll(() => reached).toHaveBeenCalled();
  hub.dropConnections();
  release();
  expect(existsSync(await resolving)).toBe(true);
  const starts = hub.downloads.filter(({ file }) => file === SHARDS[1]).map(({ start }) => start > 0);
  expect(starts).toEqual([false, true]);
});

test('two runs at once download the model once', async () => {
  const { hub } = await useHub({ [MAKERS]: tinyModel() });
  const [first, second] = await Promise.all([resolveModel(), resolveModel()]);
  expect(first).toBe(second);
  expect(hub.downloads.filter(({ file }) => file === SHARDS[0])).toHaveLength(1);
});

test('checks the disk before it fetches weights, and counts the converted file too', async () => {
  const { hub } = await useHub({ [MAKERS]: tinyModel(MEGABYTE) });
  vi.mocked(statfs).mockResolvedValue({ bavail: 1.3 * MEGABYTE, bsize: 1 });
  onTestFinished(() => vi.mocked(statfs).mockReset());
  await expect(resolveModel()).rejects.toMatchObject({
    code: 'unusable',
    message: expect.stringMatching(/It needs .* set LOCAL_MODEL_CACHE/),
  });
  expect(hub.downloads.map(({ file }) => file)).toEqual(['model.safetensors.index.json']);
});

test('leaves nothing behind when the files are damaged', async () => {
  const files = tinyModel();
  const { cache } = await useHub({ [MAKERS]: { ...files, [SHARDS[1]]: files[SHARDS[1]].subarray(0, -10) } });
  await expect(resolveModel()).rejects.toThrow('is cut short');
  expect(await readdir(cache)).toEqual([]);
});

test('gives up on a hub that is down', async () => {
  const { hub } = await useHub({});
  hub.close();
  await expect(resolveModel()).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining('could not be reached'),
  });
});

test.each(['hf:me/mine/mine.gguf', 'HUB/me/mine/resolve/main/mine.gguf'])(
  'LOCAL_MODEL=%s is downloaded once, in place of the list',
  async (source) => {
    const { hub } = await useHub({ 'me/mine': { 'mine.gguf': Buffer.from('Mine.') } });
    vi.stubEnv('LOCAL_MODEL', source.replace('HUB', hub.url));
    const path = await resolveModel();
    expect(await readFile(path, 'utf8')).toBe('Mine.');
    expect([...hub.asked]).toEqual(['me/mine']);
    hub.close();
    expect(await resolveModel()).toBe(path);
  },
);

test('LOCAL_MODEL names a file that is missing', async () => {
  await useHub({});
  vi.stubEnv('LOCAL_MODEL', ' missing.gguf ');
  await expect(resolveModel()).rejects.toThrow(/LOCAL_MODEL: .*missing\.gguf, which does not exist/);
});

describe('the panel', () => {
  const browser = useChromium();
  const script = fileURLToPath(new URL('../../demo/server/start.js', import.meta.url));

  async function openShop({ env, cwd }) {
    const demo = await runDemo([process.execPath, script], { env, cwd });
    onTestFinished(() => demo.stop());
    const page = await browser.newPage();
    await page.goto(demo.shop);
    await page.locator('[part~=launcher]').click();
    await page.locator('[part~=suggestion]').first().click();
    return { demo, page, card: page.locator('.model-status') };
  }

  test('shows the download, and a message sent meanwhile reaches the model', async () => {
    const setup = await useHub({ [MAKERS]: tinyModel(MEGABYTE) });
    const release = setup.hub.stallAfter(MEGABYTE / 2);
    const { page, card } = await openShop(setup);
    await card.getByRole('progressbar', { name: 'Downloading SmolLM3-3B' }).waitFor();
    const chat = page.locator('webmcp-chat');
    await chat.evaluate((chat) =>
      chat.addEventListener('webmcp-chat-usage', ({ detail }) => (chat.counted = detail.usage)),
    );
    expect(await chat.evaluate((chat) => chat.status)).toBe('streaming');

    release();
    await expect
      .poll(() => chat.evaluate((chat) => chat.counted?.inputTokens), { timeout: 240_000 })
      .toBeGreaterThan(100);
    await card.waitFor({ state: 'detached' });
  }, 300_000);

  test('says what to set when the hub refuses every model, and the shop stays up', async () => {
    const { demo, page, card } = await openShop(await useHub({}));
    await card.getByText('OPENAI_BASE_URL').waitFor();
    await card.getByText('What went wrong').click();
    expect(await card.innerText()).toMatch(/SmolLM3-3B: \S+ answered 403/);
    await page.locator('[part~=error]').waitFor();
    expect(demo.output()).toMatch(/No model could be downloaded[^]*LOCAL_MODEL/);
    expect((await fetch(`${demo.shop}/help`)).status).toBe(200);
  });
});
