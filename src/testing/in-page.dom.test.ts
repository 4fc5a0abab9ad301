import { expect, onTestFinished, test } from 'vitest';
import { ask } from '../../test/support/provider.js';
import '../polyfill/index.js';
import { chatCompletions } from '../providers/chat-completions/index.js';
import { callTool, listTools, routeModel, scriptedModel } from './index.js';

test("lists and calls the page's own tools", async () => {
  await document.modelContext.registerTool({
    name: 'greet',
    description: 'Greets.',
    annotations: { readOnlyHint: true },
    execute: ({ who }) => `Hello, ${who as string}`,
  });
  expect(await listTools()).toMatchObject([{ name: 'greet', annotations: { readOnlyHint: true } }]);
  expect(await callTool('greet', { who: 'world' })).toBe('Hello, world');
});

test('routes a relative endpoint to a scripted model, and nothing else', async () => {
  const model = scriptedModel(['Routed.']);
  onTestFinished(await routeModel(model, { endpoint: '/api/chat' }));
  expect((await ask(chatCompletions({ endpoint: ' /api/chat/ ' }))).text).toBe('Routed.');
  expect(await (await fetch('data:,other')).text()).toBe('other');
});
