// The models to try, in order. Each has a `name`, `find()` for a copy on disk, and `fetch()` to get one.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { cacheFolder } from './cache.js';
import { convertSmolLm3 } from './convert/smollm3.js';
import { download } from './download.js';
import { namedModel } from './named-model.js';
import { hubUrl, setting } from './setting.js';

/** Q8_0 takes 34 bytes where bfloat16 takes 64. */
const CONVERTED_SHARE = 0.54;
const SETTINGS_FILES = ['config.json', 'tokenizer.json', 'chat_template.jinja'];
const INDEX_FILE = 'model.safetensors.index.json';

const hubFile = (repository, fileName) => `${hubUrl()}/${repository}/resolve/main/${fileName}`;
const existing = (path) => (existsSync(path) ? path : undefined);
const downloading = ({ signal, report }, folder = cacheFolder()) => ({
  folder,
  signal,
  onProgress: (progress) => report({ phase: 'downloading', ...progress }),
});

const readyMade = (name, repository, fileName) => ({
  name,
  source: repository,
  find: () => existing(join(cacheFolder(), fileName)),
  fetch: async (job) => (await download([hubFile(repository, fileName)], downloading(job)))[0],
});

const converted = (name, repository, fileName) => ({
  name,
  source: repository,
  find: () => existing(join(cacheFolder(), fileName)),
  async fetch(job) {
    const folder = join(cacheFolder(), basename(repository));
    const [index] = await download([hubFile(repository, INDEX_FILE)], {
      ...downloading(job, folder),
      onProgress() {},
    });
    const { weight_map: shardByTensor } = JSON.parse(await readFile(index, 'utf8'));
    const shards = [...new Set(Object.values(shardByTensor).map((shard) => basename(shard)))];
    const files = [...SETTINGS_FILES, ...shards].map((file) => hubFile(repository, file));
    await download(files, { ...downloading(job, folder), extraShare: CONVERTED_SHARE });

    const target = join(cacheFolder(), fileName);
    const onProgress = (progress) => job.report({ phase: 'converting', ...progress });
    try {
      await convertSmolLm3({ folder, shards, target, signal: job.signal, onProgress });
    } finally {
      // Kept only for an interrupted run. Files that would not convert may be damaged.
      if (!job.signal.aborted) await rm(folder, { recursive: true, force: true });
    }
    return target;
  },
});

const DEFAULTS = [
  readyMade('Qwen3-4B-Instruct', 'unsloth/Qwen3-4B-Instruct-2507-GGUF', 'Qwen3-4B-Instruct-2507-Q4_K_M.gguf'),
  readyMade('SmolLM3-3B', 'ggml-org/SmolLM3-3B-GGUF', 'SmolLM3-Q4_K_M.gguf'),
  converted('SmolLM3-3B', 'HuggingFaceTB/SmolLM3-3B', 'SmolLM3-3B-Q8_0.gguf'),
];

/** The model that `LOCAL_MODEL` names, or else the defaults. One that is on disk comes first, and needs no network. */
export function modelsToTry() {
  const source = setting('LOCAL_MODEL');
  return source ? [namedModel(source)] : DEFAULTS.toSorted((a, b) => Number(!a.find()) - Number(!b.find()));
}
