// `npm start`: the demo, with the relay in front of a provider or of a model on this computer.
import { setTimeout as sleep } from 'node:timers/promises';
import { createChatHandler } from 'webmcp-chat/server';
import { loadEnv, namingVariables, optionsFrom } from '../../dist/lib/server/env.js';
import { launchLocalModel } from '../local-model/index.js';
import { startDemo } from './demo.js';
import { INSTRUCTIONS } from './instructions.js';
import { modelLog } from './model-log.js';
import { serverTools } from './server-tools.js';

/** A message may wait for a download of any length, and a local model's tokens cost nothing. */
const LOCAL_LIMITS = { maxReplySeconds: Infinity, tokensPerDay: Infinity, tokensPerVisitorPerDay: Infinity };

let status = { phase: 'starting' };
let local;
try {
  // The same settings as `webmcp-chat serve`, from the environment and `.env`.
  const env = loadEnv(undefined, process.env);
  const port = Number(env.PORT ?? 5173);
  if (!Number.isInteger(port) || port < 0 || port > 65533)
    throw new Error(`PORT must be a number from 0 to 65533, not "${env.PORT}".`);

  if (!env.OPENAI_API_KEY && !env.OPENAI_BASE_URL && !env.RELAY_PROVIDER) {
    console.log('Neither OPENAI_API_KEY nor OPENAI_BASE_URL is set, so a small model runs on this computer.');
    const log = modelLog();
    local = await launchLocalModel((next) => log((status = next)));
  }
  const options = local ? { baseURL: local.baseURL, model: 'local', limits: LOCAL_LIMITS } : optionsFrom(env);
  if (!options.model) throw new Error('Set OPENAI_MODEL too, to the name of a model that can call tools.');

  const handler = namingVariables(() =>
    createChatHandler({ ...options, ...serverTools(), instructions: env.RELAY_INSTRUCTIONS ?? INSTRUCTIONS }),
  );
  const { origins } = await startDemo({ handler, port, modelStatus: local && (() => status) });
  if (port && Number(new URL(origins.shop).port) !== port)
    console.log(`Port ${port} is taken, so the shop has another.`);
  console.log(`
  Shop                  ${origins.shop}/
  Cart in a frame       ${origins.shop}/framed-cart
  Assistant in a frame  ${origins.shop}/framed-assistant
  Tools on the server   ${origins.shop}/server-tools
  Model                 ${options.model}
`);
} catch (error) {
  await local?.close();
  console.error(`\nThe demo did not start: ${error.message}\n`);
  process.exit(1);
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, async () => {
    // A download's last step can be slow to notice, and what it has saved is kept anyway.
    await Promise.race([local?.close(), sleep(5000)]);
    process.exit();
  });
