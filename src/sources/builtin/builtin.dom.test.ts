import { expect, test } from 'vitest';
import { createAgent } from '../../headless.js';
import { scriptedModel } from '../../testing/index.js';
import { chatCompletions } from '../../providers/chat-completions/index.js';
import { runInPage } from './index.js';

test('createAgent reads its page', async () => {
  // The runner's frame is of its page's origin, so that page is the visitor's.
  const price = top.document.body.appendChild(top.document.createElement('p'));
  price.textContent = 'The tent costs €249.';
  const model = scriptedModel([{ calls: [{ name: 'read_page', arguments: { query: 'tent' } }] }, 'Done.']);
  const provider = chatCompletions({ endpoint: 'https://shop.test/api', fetch: model.fetch });
  await createAgent({ provider, builtinTools: 'read' }).send('How much?');
  price.remove();
  expect(model.requests[1].messages.at(-1).content).toContain('The tent costs €249.');
});

test('a page does no work that its own tag does not allow, whoever asks', async () => {
  const page = { document, route: () => false };
  const call = (allowed, method) => runInPage(page, allowed, { name: 'read', method, args: ['', 1] });
  await expect(call(undefined, 'read')).rejects.toThrow('does not allow "read"');
  await expect(call(['navigate'], 'read')).rejects.toThrow('does not allow "read"');
  await expect(call(['read'], 'constructor')).rejects.toThrow();
  await expect(call(['read'], 'read')).resolves.toMatchObject({ type: 'result' });
});
