import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ask, HELLO, providerFor } from '../../../test/support/provider.js';
import { scriptedModel } from '../../testing/index.js';

const SIGNED = { reasoning: 'Look.', calls: [{ name: 'list_cart', id: 'first', signature: 'c2ln' }] };
const refusal = (message: string) => Response.json({ error: { message } }, { status: 400 });
const sentText = (model, index: number) => JSON.stringify(model.requests[index]);

test('a plain request has no optional field but the request for usage', async () => {
  const model = scriptedModel(['Hi.']);
  const content = [
    { type: 'text', text: 'What is this?' },
    { type: 'image', url: 'data:image/png;base64,AA==' },
  ];
  await ask(providerFor(model.fetch), { tools: [], messages: [{ role: 'user', content }] });
  expect(model.requests).toEqual([
    {
      stream: true,
      stream_options: { include_usage: true },
      messages: [
        { role: 'user', content: [content[0], { type: 'image_url', image_url: { url: content[1].url } }] },
      ],
    },
  ]);
});

test.each([
  'This model does not support images.',
  'messages[0].content must be a string',
  'Small-Thinking is not a multimodal model',
])('images that the model refuses are sent again as notes: %s', async (message) => {
  const model = scriptedModel([refusal(message), 'I cannot see it.']);
  const content = [
    { type: 'text', text: 'What is this?' },
    { type: 'image', url: 'data:image/png;base64,AA' },
  ];
  const { text } = await ask(providerFor(model.fetch), { messages: [{ role: 'user', content }] });
  expect(text).toBe('I cannot see it.');
  expect(model.requests[1].messages[0].content).toMatch(/^What is this\?\n\[An image/);
});

test('a refusal of something else is not taken for one of images by a word in it', async () => {
  const content = [{ type: 'image', url: 'data:image/png;base64,AA' }];
  const model = scriptedModel([
    Response.json({ error: { message: 'vision-1 does not know stream_options.' } }, { status: 400 }),
    Response.json({ error: { message: 'No provisioned capacity.' } }, { status: 503 }),
    'A tent.',
  ]);
  await ask(providerFor(model.fetch), { messages: [{ role: 'user', content }] });
  expect(model.requests.map((body) => body.messages[0].content[0].type)).toEqual(Array(3).fill('image_url'));
});

test('usage is not asked for again once that was refused', async () => {
  const detail = [{ loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' }];
  const model = scriptedModel([Response.json({ message: { detail } }, { status: 422 }), 'One.', 'Two.']);
  const provider = providerFor(model.fetch);
  expect(await ask(provider)).toMatchObject({ text: 'One.', retries: [] });
  await ask(provider);
  expect(model.requests.map((body) => 'stream_options' in body)).toEqual([true, false, false]);
});

test('any history that the agent can hold is accepted, with or without tools', () => {
  const text = fc.constantFrom('', ' ', 'Words.');
  const ids = fc.uniqueArray(fc.constantFrom('call_0', 'call_1', 'functions.a:0', 'x'.repeat(90)));
  const turn = fc.oneof(
    fc.constant(HELLO),
    fc.tuple(text, ids, text).map(([content, callIds, result]) => [
      {
        role: 'assistant',
        content,
        calls: callIds.map((id) => ({ id, name: `${id.at(-1)}.${id}`, arguments: '{}' })),
      },
      ...callIds.map((callId) => ({ role: 'tool', callId, name: 'gone', content: result })),
    ]),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(turn), fc.constantFrom([], undefined), async (turns, tools) => {
      const model = scriptedModel(['Fine.']);
      const messages = [{ role: 'system', content: 'Help.' }, ...HELLO, ...turns.flat(), ...HELLO];
      await ask(providerFor(model.fetch), { messages, tools });
      expect(model.refusals).toEqual([]);
    }),
    { seed: 5 },
  );
});

test('a model that reuses a call id gets distinct ones back, and the earlier messages unchanged', async () => {
  const model = scriptedModel(() => ({ calls: [{ name: 'list_cart', id: 'call_0' }] }));
  let messages = HELLO;
  for (let step = 0; step < 4; step++) messages = (await ask(providerFor(model.fetch), { messages })).history;
  expect(model.refusals).toEqual([]);
  expect(model.requests[3].messages.slice(0, 5)).toEqual(model.requests[2].messages);
});

describe('opaque fields', () => {
  test('go back to the model that sent them, from a saved conversation', async () => {
    const model = scriptedModel([SIGNED, 'Empty.', 'Bye.']);
    const first = await ask(providerFor(model.fetch));
    const second = await ask(providerFor(model.fetch), { messages: first.history });
    await ask(providerFor(model.fetch), { messages: [...second.history, ...HELLO] });
    expect(model.refusals).toEqual([]);
    expect(model.requests[2].messages.filter(({ role }) => role === 'assistant')).toMatchObject([
      {
        reasoning_content: 'Look.',
        tool_calls: [{ extra_content: { google: { thought_signature: 'c2ln' } } }],
      },
      { reasoning_content: '', content: 'Empty.' },
    ]);
  });

  test.each([{ model: 'other' }, { endpoint: 'https://other.test/api' }])(
    'do not go to %j',
    async (options) => {
      const { history } = await ask(providerFor(scriptedModel([SIGNED]).fetch));
      const other = scriptedModel(['Hi.']);
      await ask(providerFor(other.fetch, options), { messages: history });
      expect(other.refusals).toEqual([]);
      expect(sentText(other, 0)).not.toMatch(/c2ln|Look\.|first/);
    },
  );

  test('stop once a relay answers with another model', async () => {
    const model = scriptedModel([{ ...SIGNED, model: 'a' }, { text: 'Hi.', model: 'b' }, 'Bye.']);
    const first = await ask(providerFor(model.fetch));
    const second = await ask(providerFor(model.fetch), { messages: first.history });
    await ask(providerFor(model.fetch), { messages: [...second.history, ...HELLO] });
    expect(sentText(model, 2)).not.toMatch(/c2ln|Look\./);
  });

  test('are dropped for good when refused, while newer ones go back', async () => {
    const newer = { calls: [{ name: 'list_cart', signature: 'bmV3' }] };
    const model = scriptedModel([SIGNED, refusal('Invalid `signature` in `thinking` block'), newer, 'Done.']);
    const first = await ask(providerFor(model.fetch));
    const second = await ask(providerFor(model.fetch), { messages: first.history });
    expect((await ask(providerFor(model.fetch), { messages: second.history })).text).toBe('Done.');
    expect([1, 2, 3].map((index) => sentText(model, index).match(/c2ln|bmV3/g))).toEqual([
      ['c2ln'],
      null,
      ['bmV3'],
    ]);
  });

  test('are dropped only once, and then the refusal is reported', async () => {
    const model = scriptedModel([SIGNED, refusal('Bad reasoning'), refusal('Bad reasoning')]);
    const { history } = await ask(providerFor(model.fetch));
    expect((await ask(providerFor(model.fetch), { messages: history })).error.kind).toBe('rejected');
    expect(model.requests).toHaveLength(3);
  });

  test("never hold the endpoint's query", async () => {
    const provider = providerFor(scriptedModel([SIGNED]).fetch, {
      endpoint: 'https://shop.test/api?key=secret',
    });
    expect(JSON.stringify((await ask(provider)).history)).not.toContain('secret');
  });
});
