import { expect, test, vi } from 'vitest';
import { fakeTool } from '../../test/support/world.js';
import { createAgent } from '../headless.js';

/** An agent whose model calls `write` and then answers, on a source with only the two required methods. */
function agentWith(options, answer = [{ type: 'text', text: 'Done.' }]) {
  const execute = vi.fn(async () => ({
    type: 'result',
    text: 'ok',
    failed: false,
    parts: [{ type: 'chart' }],
  }));
  const tools = [fakeTool('write')];
  const provider = {
    async *stream({ messages }) {
      if (messages.at(-1).role === 'tool') yield* answer;
      else yield { type: 'call', call: { id: '1', name: 'write', arguments: '{}' } };
    },
  };
  const source = { listSettled: async () => tools, execute };
  const logged = vi
    .spyOn(console, 'error')
    .mockImplementation(() => {})
    .mockClear();
  return { agent: createAgent({ provider, source, approval: 'consequential', ...options }), execute, logged };
}

test('an event of an unknown type is ignored, and parts of unknown kinds are kept', async () => {
  const part = { type: 'map', at: [1, 2] };
  const { agent } = agentWith({}, [
    { type: 'text', text: 'Do' },
    { type: 'ping' },
    { type: 'part', part },
    { type: 'text', text: 'ne.' },
  ]);
  await agent.send('Hi');
  agent.reset(agent.messages);
  expect(agent.messages[1].calls[0].parts).toEqual([{ type: 'chart' }]);
  expect(agent.messages[2]).toMatchObject({ content: 'Done.', parts: [part] });
});

test('a subscriber that throws stops neither the turn nor the others', async () => {
  const { agent, logged } = agentWith({});
  const fault = new Error('In a subscriber');
  agent.subscribe(() => {
    throw fault;
  });
  await agent.send('Hi');
  expect(agent.messages.at(-1).content).toBe('Done.');
  expect(logged).toHaveBeenCalledWith(expect.any(String), fault);
});

test('a write does not start if the store rejects its record', async () => {
  const { agent, execute } = agentWith({ store: { save: () => Promise.reject(new Error('Disk full')) } });
  await agent.send('Hi');
  expect(execute).not.toHaveBeenCalled();
  expect(agent.messages[1].calls[0].state).toBe('cancelled');
  expect(agent.conversation.turn.failure.message).toBe('The conversation could not be saved: Disk full');
});

test('an error in toolPolicy is named as a fault of the setup', async () => {
  const { agent, execute } = agentWith({ toolPolicy: (tool) => tool.missing.rule });
  await agent.send('Hi');
  expect(execute).not.toHaveBeenCalled();
  expect(agent.conversation.turn.failure).toEqual({
    kind: 'setup',
    message: expect.stringContaining('toolPolicy threw for write'),
  });
});
