import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReplyReader } from '../../demo/local-model/reply-reader.js';

// As node-llama-cpp's wrappers give them: Qwen's, one read from a template that lists calls, and its fallback.
const qwen = {
  section: '',
  prefix: '<tool_call>\n{"name": "',
  paramsPrefix: '", "arguments": ',
  suffix: '}\n</tool_call>',
  resultPrefix: '\n<tool_response>\n',
};
const list = { ...qwen, section: '<tool_call>[', prefix: '{"name": "', suffix: '}' };
const fallback = {
  section: '',
  prefix: '||call: ',
  paramsPrefix: '(',
  suffix: ')',
  resultPrefix: '\n||result: ',
};

function read(markers, output, size = 1) {
  const reader = new ReplyReader(markers);
  let shown = '';
  for (let at = 0; at < output.length && !reader.overran; at += size) {
    shown += reader.push(output.slice(at, at + size));
  }
  const { text, calls } = reader.end();
  return { text: shown + text, calls };
}

test('finds the same text and calls in any syntax, however the output is split', () => {
  const call = fc.record({
    name: fc.stringMatching(/^[a-z][\w-]{0,8}$/),
    arguments: fc
      .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
      .map((value) => JSON.stringify(value)),
  });
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '<', '<tool', '|', '{', '"', '🍄') });
  const syntax = fc.constantFrom(qwen, list, fallback);
  fc.assert(
    fc.property(
      syntax,
      text,
      fc.array(call),
      fc.integer({ min: 1, max: 40 }),
      (markers, text, calls, size) => {
        const { section, prefix, paramsPrefix, suffix } = markers;
        const written = calls.map((call) => prefix + call.name + paramsPrefix + call.arguments + suffix);
        const output = text + (calls.length ? section : '') + written.join('\n');
        expect(read(markers, output, size)).toEqual({ text, calls });
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('accepts other spacing, and a call without arguments', () => {
  expect(read(qwen, '<tool_call>{"name":"search","arguments":{"q": "mug"}}</tool_call>').calls).toEqual([
    { name: 'search', arguments: '{"q": "mug"}' },
  ]);
  expect(read(qwen, '<tool_call>\n{"name": "cart"}\n</tool_call>').calls[0].arguments).toBe('{}');
  expect(read(fallback, '||call: view_cart()').calls).toEqual([{ name: 'view_cart', arguments: '{}' }]);
});

test('does not repair broken arguments', () => {
  const { calls } = read(qwen, '<tool_call>\n{"name": "pay", "arguments": {"sum": 1');
  expect(calls).toEqual([{ name: 'pay', arguments: '{"sum": 1' }]);
});

test('stops where the model starts to make up a result', () => {
  expect(read(fallback, '||call: a({})\n||result: 5\n||call: b({})')).toEqual({
    text: '',
    calls: [{ name: 'a', arguments: '{}' }],
  });
});

test('knows when the first call is whole, whatever its strings hold', () => {
  const reader = new ReplyReader(qwen);
  reader.push('<tool_call>\n{"name": "note", "arguments": {"text": "}}');
  expect(reader.hasWholeCall).toBe(false);
  reader.push('"}');
  expect(reader.hasWholeCall).toBe(false);
  reader.push('}');
  expect(reader.hasWholeCall).toBe(true);
});
