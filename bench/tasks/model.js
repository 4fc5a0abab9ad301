import { loadEnv, optionsFrom } from '../../dist/lib/server/env.js';

/** The model that `npm start` would use, as options for a relay. */
export async function startModel() {
  const env = loadEnv(undefined, process.env);
  if (env.OPENAI_API_KEY || env.OPENAI_BASE_URL || env.RELAY_PROVIDER) {
    const { instructions: _instructions, ...relayOptions } = optionsFrom(env);
    if (!relayOptions.model)
      throw new Error('Set OPENAI_MODEL too, to the name of a model that can call tools.');
    return { relayOptions, close: async () => {} };
  }
  const { startLocalModel } = await import('../../demo/local-model/index.js');
  const local = await startLocalModel();
  return { relayOptions: { baseURL: local.baseURL, model: local.model }, close: () => local.close() };
}
