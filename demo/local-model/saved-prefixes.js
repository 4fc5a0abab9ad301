// The system message and the tools begin every prompt, and a CPU takes a minute or more to read them.
// What the model made of them is kept on disk, for the next start and for a return to other tools.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { getModuleVersion } from 'node-llama-cpp';
import { cacheFolder } from './cache.js';

/** Each takes about 75 kB a token with SmolLM3. */
const KEPT = 4;

async function removeOldest(folder) {
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, usedAt: (await stat(path)).mtimeMs })));
  for (const { path } of files.sort((a, b) => b.usedAt - a.usedAt).slice(KEPT)) await rm(path);
}

/** Neither method throws: without a saved state, the prefix is simply read again. */
export async function savedPrefixes(modelPath, sequence) {
  const folder = join(cacheFolder(), 'prefixes');
  const { size, mtimeMs } = await stat(modelPath);
  // Another model's state would crash the process.
  const owner = [modelPath, size, mtimeMs, await getModuleVersion()];
  const pathOf = (tokens) =>
    join(
      folder,
      createHash('sha256')
        .update(JSON.stringify([owner, tokens]))
        .digest('hex')
        .slice(0, 32),
    );

  return {
    /** Resolves to whether the sequence now holds `tokens`. */
    async restore(tokens) {
      const path = pathOf(tokens);
      if (!existsSync(path)) return false;
      try {
        await utimes(path, new Date(), new Date());
        await sequence.loadStateFromFile(path, { acceptRisk: true });
        return true;
      } catch {
        await sequence.clearHistory();
        return false;
      }
    },
    async save() {
      const partial = join(folder, randomUUID());
      try {
        await mkdir(folder, { recursive: true });
        await sequence.saveStateToFile(partial);
        await rename(partial, pathOf(sequence.contextTokens));
        await removeOldest(folder);
      } catch {
        await rm(partial, { force: true }).catch(() => {});
      }
    },
  };
}
