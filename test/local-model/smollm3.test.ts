import { expect, test } from 'vitest';
import { dropNulls, toTurns } from '../../demo/local-model/formats/smollm3.js';

test('the history holds the model’s own calls, spaced as it writes them, and marks their results', () => {
  const call = { id: '1', function: { name: 'search', arguments: '{"query":"a,b: c","limit":2}' } };
  const [system, ...turns] = toTurns({
    tools: [{ type: 'function', function: { name: 'search' } }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Mugs?' },
      { role: 'assistant', content: null, tool_calls: [call] },
      { role: 'tool', tool_call_id: '1', content: 'None.' },
    ],
  });
  expect(system[1]).toMatch(/<tools>\n.*search.*\n<\/tools>[^]*Be brief\./);
  expect(turns).toEqual([
    ['user', 'Mugs?'],
    [
      'assistant',
      '<think>\n\n</think>\n<tool_call>\n{"name": "search", "arguments": {"query": "a,b: c", "limit": 2}}\n</tool_call>',
    ],
    ['user', '<tool_response>\nNone.\n</tool_response>'],
  ]);
});

test.each([
  ['{"size": null, "quantity": 0, "gift": false}', '{"quantity":0,"gift":false}'],
  ['{"size": ', '{"size": '],
  ['[null]', '[null]'],
])('the arguments %s become %s', (written, expected) => {
  expect(dropNulls({ name: 'add', arguments: written }).arguments).toBe(expected);
});
