import { withCacheLock } from './cache.js';
import { installEngine } from './install.js';

/**
 * Gives `use(path)` for the first model that can be had and used. If there is none, it throws an error
 * whose `code` is `refused` when every download was refused, and `unusable` otherwise.
 */
export async function useFirstModel(use, { signal = new AbortController().signal, report = () => {} } = {}) {
  await installEngine({ signal, report });
  const { modelsToTry } = await import('./models.js');
  const failures = [];
  for (const model of modelsToTry()) {
    const job = { signal, report: (status) => report({ ...status, model: model.name }) };
    try {
      // Looked for again under the lock, since another clone may have been fetching it.
      const path =
        (await model.find()) ??
        (await withCacheLock(job, async () => (await model.find()) ?? model.fetch(job)));
      signal.throwIfAborted();
      job.report({ phase: 'loading' });
      return await use(path, job);
    } catch (error) {
      signal.throwIfAborted();
      failures.push({ source: model.source, error });
    }
  }
  const message = failures.map(({ source, error }) => `${source}: ${error.message}`).join('\n');
  const code = failures.every(({ error }) => error.code === 'refused') ? 'refused' : 'unusable';
  throw Object.assign(new Error(message), { code });
}

/** The path of the GGUF file that the demo would run. */
export const resolveModel = (options) => useFirstModel((path) => path, options);
