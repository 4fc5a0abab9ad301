// The model that `LOCAL_MODEL` names. node-llama-cpp downloads it, since it knows hub tokens and split files.
import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createModelDownloader, resolveModelFile } from 'node-llama-cpp';
import { cacheFolder, requireSpace } from './cache.js';
import { head } from './download.js';
import { hubUrl, pathSetting } from './setting.js';

const REMOTE = /^(hf:|huggingface:|hf\.co\/|huggingface\.co\/|https?:\/\/)/;
const nameOf = (source) => basename(source.replace(/\?.*/, ''), '.gguf');

/** What an interrupted download left. The file is sparse, so its size says nothing. */
const bytesKept = (path) => 512 * (statSync(`${path}.ipull`, { throwIfNoEntry: false })?.blocks ?? 0);

function remote(source) {
  const isUrl = /^https?:/.test(source);
  // Two addresses can end in the same name.
  const folder = join(cacheFolder(), createHash('sha256').update(source).digest('hex').slice(0, 12));
  const fileName = isUrl ? `${nameOf(source)}.gguf` : undefined;
  const findIn = (options) =>
    resolveModelFile(source, { ...options, download: false }).catch(() => undefined);
  return {
    name: nameOf(source),
    source,
    // node-llama-cpp's own folder may hold it already.
    find: async () => (await findIn({ directory: folder, fileName })) ?? findIn({}),
    async fetch({ signal, report }) {
      // The library would retry a host that is down for twelve minutes, and say nothing.
      await head(isUrl ? source : hubUrl(), signal, 'manual');
      const downloader = await createModelDownloader({
        modelUri: source,
        dirPath: folder,
        fileName,
        deleteTempFileOnCancel: false,
        onProgress: ({ downloadedSize: done, totalSize: total }) =>
          report({ phase: 'downloading', done, total }),
      });
      await requireSpace(folder, downloader.totalSize - bytesKept(downloader.entrypointFilePath));
      return downloader.download({ signal });
    },
  };
}

const onDisk = (path) => ({
  name: nameOf(path),
  source: 'LOCAL_MODEL',
  find() {
    if (!existsSync(path)) throw new Error(`It names ${path}, which does not exist.`);
    return path;
  },
});

export const namedModel = (source) =>
  REMOTE.test(source) ? remote(source) : onDisk(pathSetting('LOCAL_MODEL'));
