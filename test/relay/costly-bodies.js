// Request bodies that are cheap to send and could be dear to read: some small piece, repeated up to a size.
import fc from 'fast-check';

const MAX_BYTES = 8 * 1024 * 1024;
const USER = '{"role":"user","content":"Hi"}';
const chat = (messages, more = '') => `{"stream":true,"messages":[${USER},${messages}]${more}}`;
const assistant = (fields) => `{"role":"assistant","content":"a",${fields}}`;
const tool = (schema) => `{"type":"function","function":{"name":"t","parameters":{"a":${schema}}}}`;

/** Where a list goes: how it becomes an item, and how the items become a body. */
const PLACES = {
  messages: [(list) => list, chat],
  parts: [(list) => `{"role":"user","content":[${list}]}`, chat],
  'system parts': [(list) => `{"role":"system","content":[${list}]}`, chat],
  calls: [(list) => assistant(`"tool_calls":[${list}]`), chat],
  details: [(list) => assistant(`"reasoning_details":[${list}]`), chat],
  extras: [(list) => assistant(`"extra_content":{"a":[${list}]}`), chat],
  schemas: [(list) => tool(`[${list}]`), (tools) => chat(USER, `,"tools":[${tools}]`)],
  'unknown field': [(list) => `[${list}]`, (lists) => chat(USER, `,"other":[${lists}]`)],
};

/** Each makes the piece with a given number, in about `bytes` if it is a long one. */
const PIECES = {
  zero: () => '0',
  object: () => '{}',
  'new key': (n) => `{"k${n}":0}`,
  'index key': (n) => `{"${1000 + n}":0}`,
  'long key': (n) => `{"${'k'.repeat(16_400)}${1e6 + n}":0}`,
  nest: () => `${'['.repeat(200)}${']'.repeat(200)}`,
  message: () => USER,
  'bad message': () => '{"role":"tool","content":[0]}',
  text: () => '{"type":"text","text":""}',
  image: () => '{"type":"image_url","image_url":{"url":"data:image/"}}',
  call: (n) => `{"id":"c-${n}","function":{"name":"t","arguments":""}}`,
  'bad detail': () => '{"format":"webmcp-chat-responses","model":"m"}',
  wide: (_, bytes) => `{${repeat((n) => `"k${n}":0`, bytes)}}`,
  deep: (_, bytes) => `${'['.repeat(bytes / 2)}${']'.repeat(bytes / 2)}`,
  digits: (_, bytes) => `0.${'1'.repeat(bytes)}`,
  escapes: (_, bytes) => `{"type":"text","text":"${'\\"\\\\'.repeat(bytes / 4)}"}`,
  'odd image': (_, bytes) =>
    `{"type":"image_url","image_url":{"url":"data:image/語${'\\ud800'.repeat(bytes / 6)}"}}`,
};

/** At least one item, and as many more as fit. */
function repeat(make, bytes, most = Infinity) {
  const items = [make(0)];
  for (let size = items[0].length; items.length < most;) {
    const item = make(items.length);
    size += item.length + 1;
    if (size > bytes) break;
    items.push(item);
  }
  return items.join(',');
}

export function bodyOf({ place, piece, bytes, perList }) {
  const [toItem, toBody] = PLACES[place];
  let count = 0;
  const list = () => repeat(() => PIECES[piece](count++, bytes), bytes, perList);
  return toBody(repeat(() => toItem(list()), bytes));
}

/** Sizes gather just under the limits, where a body does the most work before it can be refused. */
const SIZES = [100_000, 190_000, 290_000, 600_000, 950_000, 3_000_000, MAX_BYTES - 20_000];

export const recipes = (seed, numRuns) =>
  fc.sample(
    fc.noBias(
      fc.record({
        place: fc.constantFrom(...Object.keys(PLACES)),
        piece: fc.constantFrom(...Object.keys(PIECES)),
        bytes: fc.constantFrom(...SIZES),
        perList: fc.constantFrom(1, 256, 10_000, Infinity),
      }),
    ),
    { seed, numRuns },
  );

/** Millions of faults, in lists that are each of an allowed length. */
export const MANY_FAULTS = { place: 'details', piece: 'zero', bytes: MAX_BYTES - 20_000, perList: 10_000 };

/** As many unusable pieces of saved reasoning as the limits let through. */
export const MANY_DETAILS = { place: 'details', piece: 'bad detail', bytes: 950_000, perList: 10_000 };
