import { expect, test } from 'vitest';
import { mayBeCall } from './opening.js';
import { readCalls } from './read.js';

const tools = new Map([
  ['add_item', {}],
  ['get_cart', {}],
]);
const read = (text) => (mayBeCall(text, tools) ? readCalls(text, tools) : undefined);
const INPUT = '{"id":"a <b> } {"}';
const CALL = `{"name": "add_item", "arguments": ${INPUT}}`;

const READABLE = [
  CALL,
  `[${CALL}]`,
  `\n<tool_call>\n${CALL}\n</tool_call>`,
  `<tool_call>${CALL}`,
  `\`\`\`json\n${CALL}\n\`\`\``,
  `\`${CALL}\``,
  `[TOOL_CALLS] [${CALL}]`,
  `[TOOL_CALLS]add_item[ARGS]${INPUT}`,
  `functools[${CALL}]`,
  `<|python_tag|>{"type": "function", "name": "add_item", "parameters": ${INPUT}}`,
  `{"tool_calls": [{"id": "1", "type": "function", "function": {"name": "add_item", "arguments": ${JSON.stringify(INPUT)}}}]}`,
  `{"action": "add_item", "action_input": ${INPUT}}`,
  `add_item(${INPUT})`,
  `functions.add_item ${INPUT}`,
];
const UNREADABLE = [
  'add_item(id="a")',
  '[add_item(id="a"), get_cart()]',
  '```tool_code\nprint(default_api.add_item(id="a"))\n```',
  '<function=add_item>{"id": "a"}</function>',
  '<tool_call>\n<function=add_item>\n<parameter=id>\na\n</parameter>\n</function>\n</tool_call>',
  '<function_calls><invoke name="add_item"><parameter name="id">a</parameter></invoke></function_calls>',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>add_item\n```json\n{"id": "a"}\n```<｜tool▁call▁end｜>',
  '<|channel|>commentary to=functions.add_item <|message|>{"id": "a"}',
  '{"name": "add_item", "arguments": {"id": ',
  "{'name': 'add_item', 'arguments': {'id': 'a'}}",
  '{"name": "add_item", "arguments": {"id": 1844674407370955161}}',
];

test.each(READABLE)('%j is a call', (text) =>
  expect(read(text)).toEqual([{ name: 'add_item', arguments: INPUT }]),
);

test.each(UNREADABLE)('%j is asked for again', (text) => expect(read(text)).toEqual([]));

test('several calls keep their order', () => {
  const text = `<tool_call>{"name": "get_cart"}</tool_call>\n<tool_call>${CALL}</tool_call>`;
  expect(read(text).map(({ name }) => name)).toEqual(['get_cart', 'add_item']);
});

test.each([
  `Call it like this: ${CALL}`,
  `\`\`\`json\n${CALL}\n\`\`\`\nThat adds an item (one of them).`,
  `\`\`\`json\n${CALL}\n\`\`\`\nSee [the guide](/guide)`,
  `${CALL}\n\nThat is what a call looks like.`,
  '`add_item(id)` adds an item.',
  '`<tool_call>` is a tag.',
  '{"name": "Ann", "age": 3}',
  '[{"name": "add_item", "description": "Adds an item"}]',
  '[The shoe](/shoe) costs €90.',
  '```js\nconst a = 1;\n```',
  'get_cart',
  '[1]',
  '{}',
])('%j stays text', (text) => expect(read(text)).toBeUndefined());

test('no start of a call is shown while it streams', () => {
  for (const text of [...READABLE, ...UNREADABLE]) {
    const starts = Array.from(text, (_, index) => text.slice(0, index + 1));
    expect(starts.filter((start) => !mayBeCall(start, tools))).toEqual([]);
  }
});
