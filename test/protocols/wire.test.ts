import { EventSchema } from '@ag-ui/core/schemas';
import { convertToModelMessages, createUIMessageStreamResponse, validateUIMessages } from 'ai';
import { describe, expect, test } from 'vitest';
import { agUi } from '../../src/providers/ag-ui/index.js';
import { aiSdk } from '../../src/providers/ai-sdk/index.js';
import { Agent, fakeSource, fakeTool } from '../support/world.js';
import { agentRoute } from './backends.js';

const IMAGE = { type: 'image', name: 'a.png', url: 'data:image/png;base64,AAAA' };

/** An agent whose backend gives these answers in turn: a `Response`, an error, or events for `respond`. */
function connect(protocol, respond, answers) {
  const bodies = [];
  const ran = [];
  async function fetch(request: Request) {
    bodies.push(await request.clone().json());
    const answer = answers.shift();
    if (answer instanceof Error) throw answer;
    return answer instanceof Response ? answer : respond(answer, request);
  }
  const provider = protocol({ endpoint: 'https://shop.test/api/agent', fetch });
  const tools = [fakeTool('look', { readOnly: true }), fakeTool('write')];
  const source = fakeSource(
    () => tools,
    ({ name }) => (ran.push(name), 'seen'),
  );
  const agent = new Agent({ sources: [source], settings: () => ({ provider, approval: 'consequential' }) });
  const cards = () => agent.messages.flatMap(({ calls = [] }) => calls);
  const asks = async () => {
    await expect.poll(() => agent.status).toBe('awaiting-approval');
    return cards().at(-1);
  };
  return {
    agent,
    bodies,
    ran,
    cards,
    asks,
    states: () => cards().map(({ name, state }) => `${name} ${state}`),
  };
}

const sdk = {
  protocol: 'ai-sdk',
  open: (...answers) =>
    connect(
      aiSdk,
      async (chunks, request) => {
        await validateUIMessages({ messages: (await request.json()).messages });
        return createUIMessageStreamResponse({ stream: ReadableStream.from(chunks) });
      },
      answers,
    ),
  text: (delta, id = '0') => [
    { type: 'text-start', id },
    { type: 'text-delta', id, delta },
    { type: 'text-end', id },
  ],
  call: (toolCallId, toolName, more = {}) => [
    { type: 'tool-input-available', toolCallId, toolName, input: {}, ...more },
  ],
  result: (toolCallId, output, more = {}) => ({ type: 'tool-output-available', toolCallId, output, ...more }),
  source: (url) => ({ type: 'source-url', sourceId: url, url, title: 'Returns' }),
  error: (errorText) => ({ type: 'error', errorText }),
};

const finished = (outcome?) => ({ type: 'RUN_FINISHED', threadId: 't', runId: 'r', outcome });
const ag = {
  protocol: 'ag-ui',
  open: (...answers) =>
    connect(
      agUi,
      (events, request) => {
        const all = [{ type: 'RUN_STARTED', threadId: 't', runId: 'r' }, ...events, finished()];
        for (const event of all) if (event.type !== 'NEW') EventSchema.parse(event);
        return agentRoute(() => all)(request);
      },
      answers,
    ),
  text: (delta, messageId = delta) => [{ type: 'TEXT_MESSAGE_CHUNK', messageId, delta }],
  call: (toolCallId, toolCallName) => [
    { type: 'TOOL_CALL_CHUNK', toolCallId, toolCallName, delta: '{' },
    { type: 'TOOL_CALL_CHUNK', delta: '}' },
  ],
  result: (toolCallId, content) => ({
    type: 'TOOL_CALL_RESULT',
    messageId: `result-${toolCallId}`,
    toolCallId,
    content,
  }),
  source: (url) => ({ type: 'CUSTOM', name: 'source', value: { url, title: 'Returns' } }),
  error: (message) => ({ type: 'RUN_ERROR', message }),
};

describe.each([sdk, ag])('$protocol', ({ open, text, call, result, source, error }) => {
  test('text and web sources are shown, and unknown events are ignored', async () => {
    const url = 'https://shop.test/returns';
    const { agent } = open([
      ...text('One.'),
      { type: 'NEW' },
      source(url),
      source('javascript:1'),
      ...text('Two.'),
    ]);
    await agent.send('Hello', [IMAGE]);
    expect(agent.messages[1]).toMatchObject({
      content: 'One.\n\nTwo.',
      parts: [{ type: 'source', url, title: 'Returns', untrusted: true }],
    });
  });

  test('a result that reports an error is a failure, whatever the answer says', async () => {
    const { agent, states } = open([
      ...call('a', 'refund'),
      result('a', '{"error":"No."}'),
      ...text('Refunded.'),
    ]);
    await agent.send('Hello');
    expect([states(), agent.messages.at(-1).parts]).toMatchObject([
      ['refund failed'],
      [{ type: 'not-done' }],
    ]);
  });

  test("a call that the backend answered does not run here, even under a page tool's name", async () => {
    const { agent, ran, states, bodies } = open([...call('a', 'write'), result('a', 'ok'), ...text('Done.')]);
    await agent.send('Hello');
    agent.regenerate();
    expect([ran, states(), agent.status, bodies.length]).toEqual([[], ['write done'], 'idle', 1]);
  });

  test('text that comes while a call runs follows its card', async () => {
    const { agent, states } = open([
      ...call('a', 'refund'),
      ...text('Wait.'),
      result('a', 'ok'),
      ...text('Done.'),
    ]);
    await agent.send('Hello');
    expect([states(), agent.messages.at(-1).content]).toEqual([['refund done'], 'Wait.\n\nDone.']);
  });

  test.each([
    ['a server error', () => new Response('', { status: 503 }), 'server'],
    ['a lost connection', () => new TypeError('Failed to fetch'), 'network'],
    ['an error event', () => [error('Overloaded')], 'server'],
    ['an overflow', () => [error('maximum context length exceeded')], 'overflow'],
    ['a stream that just ends', () => new Response('data: {"type":"start"}\n\n'), 'cut-off'],
    ['a web page', () => new Response('<!doctype html>'), 'setup'],
  ])('%s is not retried', async (_, answer, kind) => {
    const { agent, bodies } = open(answer());
    await agent.send('Hello');
    expect([agent.conversation.turn.failure.kind, bodies.length]).toEqual([kind, 1]);
  });

  test("a person's message goes up under their name", async () => {
    const { agent, bodies } = open(text('Hi.'));
    agent.addMessage({ role: 'assistant', author: 'Support', content: 'Refund agreed.' });
    await agent.send('Hello');
    expect(JSON.stringify(bodies[0].messages[0])).toMatch(/"role":"user".*Support.*Refund agreed/);
  });

  test('status 429 is retried', async () => {
    const { agent } = open(new Response('', { status: 429 }), text('Hi.'));
    await agent.send('Hello');
    expect(agent.messages[1].content).toBe('Hi.');
  });

  test('no reminder is sent, for a failed action or for text that looks like a call', async () => {
    const written = '{"name":"write","arguments":{}}';
    const bad = JSON.parse(
      JSON.stringify(call('a', 'write'))
        .replace('"input":{}', '"input":[1]')
        .replace('"delta":"{"', '"delta":"[["'),
    );
    const { agent, bodies, ran, states } = open(bad, text(written));
    await agent.send('Hello');
    expect([states(), ran, bodies.length]).toEqual([['write failed'], [], 2]);
    expect(agent.messages.at(-1)).toMatchObject({ content: written, parts: [{ type: 'not-done' }] });
  });

  test('a backend that stops after its tool is not asked again unasked', async () => {
    const { agent, bodies } = open([...call('a', 'refund'), result('a', 'ok')]);
    await agent.send('Hello');
    expect([agent.status, bodies.length]).toEqual(['paused', 1]);
  });
});

describe('ai-sdk', () => {
  const { open, text, call, result } = sdk;

  test('a step goes back as one, with its signatures and outputs unchanged', async () => {
    const providerMetadata = { anthropic: { signature: 's' } };
    const { agent, bodies } = open(
      [
        { type: 'start', messageId: 'm1' },
        { type: 'start-step' },
        { type: 'reasoning-start', id: '0' },
        { type: 'reasoning-delta', id: '0', delta: 'Hm.' },
        { type: 'reasoning-end', id: '0', providerMetadata },
        ...call('a', 'refund', { providerMetadata }),
        result('a', 'half', { preliminary: true }),
        result('a', { euros: 4 }),
        ...call('b', 'count'),
        result('b', '12'),
        ...call('c', 'look'),
      ],
      text('Done.'),
    );
    await agent.send('Hello');
    expect(bodies[1].messageId).toBe('m1');
    expect((await convertToModelMessages(bodies[1].messages)).slice(1)).toMatchObject([
      {
        content: [
          { text: 'Hm.', providerOptions: providerMetadata },
          { toolName: 'refund', providerOptions: providerMetadata },
          { toolName: 'count' },
          { toolName: 'look' },
        ],
      },
      {
        content: [
          { output: { value: { euros: 4 } } },
          { output: { value: '12' } },
          { output: { value: 'seen' } },
        ],
      },
    ]);
  });

  test("after a provider's web search, a write in the page asks", async () => {
    const { agent, asks } = open([
      ...call('a', 'search', { providerExecuted: true }),
      result('a', []),
      ...call('b', 'write'),
    ]);
    void agent.send('Hello');
    expect(await asks()).toMatchObject({ name: 'write', reason: 'untrusted' });
  });

  test('a signed approval goes back with its signature', async () => {
    const request = { type: 'tool-approval-request', toolCallId: 'a', approvalId: 'p', signature: 's' };
    const { agent, asks, bodies } = open(
      [...call('a', 'pay'), request],
      [result('a', 'ok'), ...text('Paid.')],
    );
    const turn = agent.send('Hello');
    agent.approve((await asks()).id);
    await turn;
    expect(bodies[1].messages[1].parts[1]).toMatchObject({
      state: 'approval-responded',
      approval: { id: 'p', signature: 's', approved: true },
    });
  });
});

describe('ag-ui', () => {
  const { open, text, call, result } = ag;
  const interrupted = (interrupt) =>
    finished({ type: 'interrupt', interrupts: [{ id: 'i', reason: 'confirmation', ...interrupt }] });

  test("messages go back under the agent's ids, in one thread", async () => {
    const [start, end] = call('a', 'refund');
    const { agent, bodies } = open(
      [
        { type: 'REASONING_MESSAGE_CHUNK', messageId: 'r1', delta: 'Hm.' },
        { type: 'REASONING_ENCRYPTED_VALUE', subtype: 'message', entityId: 'r1', encryptedValue: 'e' },
        ...text('On it.', 'm1'),
        { ...start, parentMessageId: 'm1' },
        end,
        result('a', 'ok'),
        ...text('Done.', 'm2'),
      ],
      text('Bye.'),
    );
    await agent.send('Hello');
    await agent.send('Thanks');
    expect(bodies[1].threadId).toBe(bodies[0].threadId);
    expect(bodies[1].messages).toMatchObject([
      bodies[0].messages[0],
      { id: 'r1', role: 'reasoning', content: 'Hm.', encryptedValue: 'e' },
      {
        id: 'm1',
        content: 'On it.',
        toolCalls: [{ id: 'a', function: { name: 'refund', arguments: '{}' } }],
      },
      { id: 'result-a', role: 'tool', content: 'ok' },
      { id: 'm2', content: 'Done.' },
      { role: 'user' },
    ]);
  });

  test('a result may come in a snapshot, and a call without one is in doubt', async () => {
    const messages = [{ id: 'x', role: 'tool', toolCallId: 'a', content: 'ok' }];
    const { agent, states } = open([
      ...call('a', 'refund'),
      ...call('b', 'mail'),
      ...text('Done.'),
      { type: 'MESSAGES_SNAPSHOT', messages },
    ]);
    await agent.send('Hello');
    expect([states(), agent.status]).toEqual([['refund done', 'mail outcome-unknown'], 'idle']);
  });

  test('an interrupt without a call is a card, and is answered once', async () => {
    const { agent, asks, bodies, states } = open(
      [interrupted({ message: 'Close the account?', responseSchema: { type: 'boolean' } })],
      text('Closed.'),
      text('Bye.'),
    );
    const turn = agent.send('Hello');
    const card = await asks();
    agent.approve(card.id);
    await turn;
    await agent.send('Thanks');
    expect([card.tool.title, states()]).toEqual(['Close the account?', ['confirm done']]);
    expect(bodies.map(({ resume }) => resume)).toEqual([
      undefined,
      [{ interruptId: 'i', status: 'resolved', payload: true }],
      undefined,
    ]);
  });

  test('an interrupt that needs data is text, and the next message cancels it', async () => {
    const { agent, bodies } = open(
      [interrupted({ message: 'Which day?', responseSchema: { type: 'object', required: ['day'] } })],
      text('Booked.'),
    );
    await agent.send('Hello');
    await agent.send('Monday');
    expect(agent.messages[1].content).toBe('Which day?');
    expect(bodies[1].resume).toEqual([{ interruptId: 'i', status: 'cancelled' }]);
  });
});
