import { beforeAll, onTestFinished, test } from 'vitest';
import { useChromium } from '../support/chromium.js';
import { startLiteLlm, startLlamaServer } from './servers.js';
import { expectAiSdkTurn, expectToolTurn } from './turn.js';

const browser = useChromium();
let llama;

beforeAll(async () => {
  llama = await startLlamaServer();
  return () => llama.close();
});

test('a model under llama-server calls a tool and answers', async () => {
  await expectToolTurn(browser, llama);
});

test('the same turn works through an AI SDK route', async () => {
  await expectAiSdkTurn(browser, llama);
});

test('the same turn works through the Messages API', async () => {
  await expectToolTurn(browser, { ...llama, apiKey: 'none', api: 'messages' });
});

test('the same turn works through a LiteLLM proxy', async () => {
  const proxy = await startLiteLlm(llama);
  onTestFinished(() => proxy.close());
  await expectToolTurn(browser, proxy);
});
