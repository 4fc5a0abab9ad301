import { expect, onTestFinished, test, vi } from 'vitest';
import { Agent, fakeSource, fakeTool, ProviderError } from '../../test/support/world.js';

/** Says hello on a page with one huge description, to a model whose context holds `room` characters. */
async function greet(room: number) {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  let sent;
  const provider = {
    async *stream({ messages, tools }) {
      sent = tools;
      if (JSON.stringify([messages, tools]).length > room) throw new ProviderError('overflow', 'Too long.');
      yield { type: 'text', text: 'Hi.' };
    },
  };
  const tools = [fakeTool('cart'), fakeTool('manual', { description: 'x'.repeat(2_000_000) })];
  const source = fakeSource(
    () => tools,
    () => '',
  );
  const agent = new Agent({ sources: [source], settings: () => ({ provider }) });
  await agent.send('Hello');
  return { conversation: agent.conversation, sent, warnings: warn.mock.calls.flat() };
}

test('a huge description is cut for the model, and the owner is told', async () => {
  const { conversation, sent, warnings } = await greet(20_000);
  expect(conversation.messages.at(-1).content).toBe('Hi.');
  expect(sent[1].description).toMatch(/^x{16000}\n\[Shortened/);
  expect(warnings).toEqual([expect.stringContaining('"manual" is cut to 16000')]);
});

test('tools that do not fit the model are named as the cause, not the chat', async () => {
  const { conversation } = await greet(10_000);
  expect(conversation.turn.failure).toEqual({ kind: 'setup', message: expect.stringContaining('"manual"') });
});
