import OpenAI from 'openai';
import { beforeAll, expect, test } from 'vitest';
import { startLocalModel } from '../../demo/local-model/index.js';
import { chatCompletions } from '../../src/providers/chat-completions/index.js';
import { useChromium } from '../support/chromium.js';
import { expectToolTurn } from './turn.js';

const browser = useChromium();
let local;

beforeAll(async () => {
  local = await startLocalModel();
  return () => local.close();
});

const saying = (content) => [{ role: 'user' as const, content }];

test("the demo's model calls a tool, and reads the start of the prompt only once", async () => {
  const [first, second] = await expectToolTurn(browser, local);
  expect(second.cachedTokens).toBeGreaterThan(first.inputTokens * 0.9);
});

test('the widget recognises its overflow', async () => {
  const request = {
    messages: saying('word '.repeat(20_000)),
    tools: [],
    signal: new AbortController().signal,
  };
  const reply = chatCompletions({ endpoint: local.baseURL }).stream(request);
  await expect(reply[Symbol.asyncIterator]().next()).rejects.toMatchObject({ kind: 'overflow' });
});

test('a hang-up stops the reading of a long prompt', async () => {
  const client = new OpenAI({ baseURL: local.baseURL, apiKey: 'none' });
  const ask = (words) =>
    client.chat.completions.stream({
      model: local.model,
      messages: saying('word '.repeat(words)),
      max_tokens: 1,
    });
  const abandoned = ask(3000).on('abort', () => {});
  await abandoned.emitted('chunk');
  abandoned.abort();
  // Had it read on, all of this shorter prompt's words would be cached.
  const { usage } = await ask(300).finalChatCompletion();
  expect(usage.prompt_tokens_details.cached_tokens).toBeLessThan(300);
});
