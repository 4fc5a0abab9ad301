import { expect, test } from 'vitest';
import { ask, providerFor } from '../../test/support/provider.js';
import { liveText, scriptedModel } from './index.js';

const user = { role: 'user', content: 'Hi' };
const system = { role: 'system', content: 'Help.' };
const tool = (more = {}) => ({
  type: 'function',
  function: { name: 'a', parameters: { type: 'object', properties: {} }, ...more },
});
const root = (parameters: object) => ({ tools: [tool({ parameters })] });
const property = (schema: unknown, key = 'x') => root({ type: 'object', properties: { [key]: schema } });
const called = (id = 'c1', more = {}) => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id, type: 'function', function: { name: 'a', arguments: '{}', ...more } }],
});
const result = (id = 'c1') => ({ role: 'tool', tool_call_id: id, content: 'ok' });
const history = (...messages: object[]) => ({ messages: [user, ...messages] });

const post = (model, fields = {}) =>
  model.fetch(
    new Request('https://shop.test/chat/completions', {
      method: 'POST',
      body: JSON.stringify({ stream: true, messages: [user], tools: [tool()], ...fields }),
    }),
  );

test.each([
  ['Unknown field "store"', { store: false }],
  ['tools must not be empty', { tools: [] }],
  ['more than 128', { tools: Array.from({ length: 129 }, (_, index) => tool({ name: `t${index}` })) }],
  ['"cart.add" does not match', { tools: [tool({ name: 'cart.add' })] }],
  ['"1st" does not match', { tools: [tool({ name: '1st' })] }],
  ['Two tools', { tools: [tool(), tool()] }],
  ['must have type "object"', root({})],
  ['must have properties', root({ type: 'object' })],
  ['root must not have oneOf', root({ type: 'object', properties: {}, oneOf: [{}] })],
  ['defined properties in required', root({ type: 'object', properties: {}, required: ['x'] })],
  ['array without items', property({ type: 'array' })],
  ['illegal property key', property({}, 'a b')],
  ['strings in enum', property({ enum: [1] })],
  ['must not have const', property({ const: 'a' })],
  ['must not have $ref', property({ $ref: '#' })],
  ['one known type', property({ type: ['string', 'null'] })],
  ['must be a schema object', property(true)],
  ['anchored pattern', property({ pattern: '\\d+' })],
  ['maxLength', property({ maxLength: 5000 })],
  ['maxItems total', property({ type: 'array', items: {}, maxItems: 1000 })],
  ['has no tool message', history(called(), user)],
  ['answers no open call', history(called(), result(), result())],
  ['straight after a tool', history(called(), result(), user)],
  ['needs tools', { ...history(called(), result()), tools: undefined }],
  ['empty tool_calls', history({ role: 'assistant', content: 'Hi', tool_calls: [] }, user)],
  ['empty assistant message', history({ role: 'assistant', content: '' }, user)],
  ['has no content', history(called(), { ...result(), content: null })],
  ['encode a JSON object', history(called('c1', { arguments: '[]' }), result())],
  ['legal function name', history(called('c1', { name: 'a.b' }), result())],
  ['1 to 40', history(called('c'.repeat(41)), result('c'.repeat(41)))],
  ['Only the first message', { messages: [system, system, user] }],
  ['unknown role', { messages: [{ ...system, role: 'developer' }, user] }],
  ['never sent', history({ role: 'assistant', content: 'Hi', reasoning_content: '' }, user)],
])('refuses: %s', async (reason, fields) => {
  const model = scriptedModel(['Unused.']);
  const response = await post(model, fields);
  expect(response.status).toBe(400);
  expect(model.refusals).toEqual([expect.stringContaining(reason)]);
  expect((await response.json()).error.message).toBe(model.refusals[0]);
});

test('demands a thought signature back', async () => {
  const model = scriptedModel([{ calls: [{ name: 'a', id: 'c1', signature: 'c2ln' }] }]);
  await (await post(model)).text();
  await post(model, history(called(), result()));
  expect(model.refusals).toEqual([expect.stringContaining('lacks the thought signature')]);
});

test('accepts the fields that it is told to', async () => {
  expect(
    (await post(scriptedModel(['Hi.'], { extraFields: ['temperature'] }), { temperature: 0 })).status,
  ).toBe(200);
});

test('takes steps of every kind in order, says when they run out, and takes more', async () => {
  const text = liveText('Li', 've');
  text.end();
  const model = scriptedModel(['Plain', { text }, async (body) => `${body.messages.length} message`]);
  const next = () => ask(providerFor(model.fetch));
  for (const expected of ['Plain', 'Live', '1 message']) expect((await next()).text).toBe(expected);
  expect((await next()).error.message).toContain('no step left for request 4');
  model.add(() => Promise.reject(new Error('Oops')), 'Later');
  expect((await next()).error.message).toBe('A step threw: Error: Oops');
  expect((await next()).text).toBe('Later');
});
