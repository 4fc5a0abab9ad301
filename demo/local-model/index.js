import { useFirstModel } from './model-file.js';
import { serveEngine } from './server.js';

/**
 * Serves a model on this computer as a streamed Chat Completions endpoint on loopback, and resolves at once.
 * The first run installs node-llama-cpp and downloads the model, and requests wait for that.
 *
 * `ready` gives the model's name, or rejects if there is none. `onStatus` gets `{ phase, model, done, total }`.
 *
 * @returns {Promise<{ baseURL: string, ready: Promise<string>, close: () => Promise<void> }>}
 */
export async function launchLocalModel(onStatus = () => {}) {
  const stop = new AbortController();
  const load = async (path, job) => (await import('./engine.js')).loadEngine(path, job);
  const loading = useFirstModel(load, { signal: stop.signal, report: onStatus });
  const ready = loading.then((engine) => engine.name);
  ready.then(
    (model) => onStatus({ phase: 'ready', model }),
    ({ message, code }) => stop.signal.aborted || onStatus({ phase: 'failed', reason: message, code }),
  );
  const server = await serveEngine(loading);
  return {
    baseURL: server.baseURL,
    ready,
    close() {
      stop.abort();
      return server.close();
    },
  };
}

/**
 * The same endpoint, once its model has loaded.
 *
 * @returns {Promise<{ baseURL: string, model: string, close: () => Promise<void> }>}
 */
export async function startLocalModel(onStatus) {
  const { baseURL, ready, close } = await launchLocalModel(onStatus);
  try {
    return { baseURL, model: await ready, close };
  } catch (error) {
    await close();
    throw error;
  }
}
