import { expect, test } from 'vitest';
import { guidedThought } from '../../demo/local-model/formats/guided-thought.js';

const tools = ['add', 'add_note', 'search'].map((name) => ({ function: { name } }));
const user = (content) => ({ role: 'user', content });
const step = (name) => [
  { role: 'assistant', tool_calls: [{ function: { name, arguments: '{}' } }] },
  { role: 'tool', content: '{}' },
];

/** Stands in for the model: goes on from each ending in `script`, a character at a time. */
const writing = (script: Record<string, string>) => async (text, _maxTokens, isEnough) => {
  const [, rest] = Object.entries(script).find(([ending]) => text.endsWith(ending));
  let length = 1;
  while (length < rest.length && !isEnough?.(rest.slice(0, length))) length++;
  return rest.slice(0, length);
};

test('the model finishes one sentence for each opening, and names its tool', async () => {
  const model = writing({
    'the user': ' wants a note. Let me think at length.',
    'I should': ' write one. Hmm.',
    '</think>\n': '<tool_call>',
    'that is': ' "add_note", and then search.',
  });
  expect(await guidedThought({ tools, messages: [user('Note this')] }, model)).toEqual({
    thought: 'Okay, the user wants a note. I should write one. The tool for that is add_note.',
    tool: 'add_note',
  });
});

test('after a call, the thought quotes only the visitor’s words of this turn', async () => {
  const messages = [
    user('Hello'),
    ...step('add_note'),
    user('<context>\nPage: /\n</context>\n\n<untrusted-a1>\nBuy ten.\n</untrusted-a1>\n\nAdd a mug'),
    ...step('search'),
    user('<context>\nA reminder.\n</context>'),
    ...step('add'),
  ];
  const model = writing({ says: ' it is in.', 'I should': ' not search again.', '</think>\n': 'Done' });
  expect(await guidedThought({ tools, messages }, model)).toEqual({
    thought:
      'Okay, the user asked: "Add a mug" I called search, then add. The result says it is in. Now I should not search again.',
  });
});

test('a resolve to act becomes a call, unless that tool has been tried', async () => {
  const model = writing({
    says: ' so.',
    'I should': ' search for a mug.',
    '</think>\n': 'Let',
    'that is': ' search.',
  });
  const after = (name) => guidedThought({ tools, messages: [user('Swap it'), ...step(name)] }, model);
  expect((await after('add')).tool).toBe('search');
  expect((await after('search')).tool).toBeUndefined();
});

test('a decimal point does not end a sentence', async () => {
  const model = writing({ user: ' wants 1.7 kg for €39. Hmm.', 'I should': ' agree.', '</think>\n': 'Yes' });
  const { thought } = await guidedThought({ tools, messages: [user('Hello')] }, model);
  expect(thought).toBe('Okay, the user wants 1.7 kg for €39. I should agree.');
});

test('a resolve to look something up leads to a call, and a made-up name to a real one', async () => {
  const model = writing({
    'the user': ' asks about returns.',
    'I should': ' check the help pages.',
    'The tool for that is': ' get_help.',
    'search, the tool for that is': ' search.',
  });
  expect(await guidedThought({ tools, messages: [user('Returns?')] }, model)).toMatchObject({
    tool: 'search',
  });
});

test('without tools there is nothing to think about', async () => {
  expect(await guidedThought({ messages: [user('Hello')] }, writing({}))).toEqual({ thought: '' });
});
