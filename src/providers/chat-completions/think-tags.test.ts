import { expect, test } from 'vitest';
import { thinkSplitter } from './think-tags.js';

function read(text, size) {
  const split = thinkSplitter();
  const reply = { reasoning: '', text: '' };
  for (let at = 0; at <= text.length; at += size)
    for (const event of split(text.slice(at, at + size), at + size > text.length)) {
      if (event.type !== 'text-was-reasoning') reply[event.type] += event.text;
      else Object.assign(reply, { reasoning: reply.text, text: '' });
    }
  return [reply.reasoning.trim(), reply.text.trim()];
}

const SIZES = [1, 2, 3, 7, 1000];

test.each([
  '<think>1 < [2]</think>Yes',
  '\n<thinking>\n1 < [2]\n</thinking>\n\nYes',
  '<thought>1 < [2]</thought>Yes',
  '<reasoning>1 < [2]</reasoning>\n<answer>Yes</answer>',
  '<seed:think>1 < [2]</seed:think>Yes',
  '[THINK]1 < [2][/THINK]Yes',
  '◁think▷1 < [2]◁/think▷Yes',
  '<|START_THINKING|>1 < [2]<|END_THINKING|><|START_RESPONSE|>Yes<|END_RESPONSE|>',
  '<|begin_of_thought|>1 < [2]<|end_of_thought|>\n<|begin_of_solution|>Yes<|end_of_solution|>',
  '<|channel>thought\n1 < [2]<channel|>Yes',
  '<|channel|>analysis<|message|>1 < [2]<|end|><|start|>assistant<|channel|>final<|message|>Yes',
  '<think>1 <</think>\n<think> [2]</think>Yes',
  '1 < [2]\n</think>\n\nYes',
  '1 < [2]</think>Yes',
  '1 < [2][/THINK]Yes',
])('%j is reasoning and an answer, however it arrives', (text) => {
  for (const size of SIZES) expect(read(text, size)).toEqual(['1 < [2]', 'Yes']);
});

test.each([
  'Close it with </think> and go on.',
  'Close it with `</think>`.',
  'The tag "</think>" ends it.',
  'Like this:\n```\nHm\n</think>\n```',
  'Write <think>Hm</think> first.',
  '<answer>42</answer>',
  '[The shop](/shop) is open <',
])('%j is all answer', (text) => {
  for (const size of SIZES) expect(read(text, size)).toEqual(['', text]);
});

test('only the first closing mark ends reasoning', () => {
  expect(read('</think>Yes\n</think>', 3)).toEqual(['', 'Yes\n</think>']);
});
