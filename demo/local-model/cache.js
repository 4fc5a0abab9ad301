import { mkdir, statfs } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathSetting } from './setting.js';

/** Outside the checkout, so that every clone shares one copy of a model. */
export const cacheFolder = () =>
  pathSetting('LOCAL_MODEL_CACHE') ??
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'webmcp-chat', 'models');

const gigabytes = (bytes) => `${(bytes / 1e9).toFixed(1)} GB`;

export async function requireSpace(folder, bytes) {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw new Error(
    `It needs ${gigabytes(bytes)} in ${folder}, which has ${gigabytes(bavail * bsize)} free. ` +
      'Make room, or set LOCAL_MODEL_CACHE to a folder on another disk.',
  );
}

/** Runs `job` while no other process writes to the cache. A killed process's lock lapses after 30 seconds. */
export async function withCacheLock({ signal, report }, job) {
  const { default: lockfile } = await import('proper-lockfile');
  const folder = cacheFolder();
  await mkdir(folder, { recursive: true });
  // The lock also lapses while the computer sleeps, which is no reason to end the demo.
  const options = { lockfilePath: join(folder, '.lock'), stale: 30_000, onCompromised() {} };
  let release;
  while (!release) {
    try {
      release = await lockfile.lock(folder, options);
    } catch (error) {
      if (error.code !== 'ELOCKED') throw error;
      report({ phase: 'waiting' });
      await sleep(500, undefined, { signal });
    }
  }
  try {
    return await job();
  } finally {
    await release().catch(() => {});
  }
}
