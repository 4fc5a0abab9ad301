// `npm start`: the demo, with the relay in front of a provider or of a model on this computer.
import { createChatHandler } from 'webmcp-chat/server';
import { loadEnv, namingVariables, optionsFrom } from '../../dist/lib/server/env.js';
import { startDemo } from './demo.js';
import { INSTRUCTIONS } from './instructions.js';

function fail(message) {
  console.error(`\n${message}\n`);
  process.exit(1);
}

async function localModel() {
  console.log('Neither OPENAI_API_KEY nor OPENAI_BASE_URL is set, so a small model runs on this computer.');
  try {
    const { startLocalModel } = await import('../local-model/index.js');
    return await startLocalModel();
  } catch (error) {
    return fail(
      `The local model did not start: ${error.message}\n\n` +
        'To use a provider instead, set these in the environment or in .env:\n' +
        '  OPENAI_API_KEY   your key\n' +
        '  OPENAI_BASE_URL  any OpenAI-compatible server, such as http://localhost:11434/v1 for Ollama\n' +
        '  OPENAI_MODEL     the name of a model that can call tools',
    );
  }
}

let local;
try {
  // The same settings as `webmcp-chat serve`, from the environment and `.env`.
  const env = loadEnv(undefined, process.env);
  const port = Number(env.PORT ?? 5173);
  if (!Number.isInteger(port) || port < 0 || port > 65533)
    throw new Error(`PORT must be a number from 0 to 65533, not "${env.PORT}".`);

  if (!env.OPENAI_API_KEY && !env.OPENAI_BASE_URL && !env.RELAY_PROVIDER) local = await localModel();
  const options = local ? { baseURL: local.baseURL, model: local.model } : optionsFrom(env);
  if (!options.model) throw new Error('Set OPENAI_MODEL too, to the name of a model that can call tools.');

  const handler = namingVariables(() =>
    createChatHandler({ ...options, instructions: env.RELAY_INSTRUCTIONS ?? INSTRUCTIONS }),
  );
  const { origins } = await startDemo({ handler, port });
  if (port && Number(new URL(origins.shop).port) !== port)
    console.log(`Port ${port} is taken, so the shop has another.`);
  console.log(`
  Shop                  ${origins.shop}/
  Cart in a frame       ${origins.shop}/framed-cart
  Assistant in a frame  ${origins.shop}/framed-assistant
  Model                 ${options.model}
`);
} catch (error) {
  await local?.close();
  fail(`The demo did not start: ${error.message}`);
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, async () => {
    await local?.close();
    process.exit();
  });
