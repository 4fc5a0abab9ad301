import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ask, delta, DONE, end, providerFor, say, sse } from '../../../test/support/provider.js';
import { CALL_CASES } from '../../../test/providers/call-cases.js';
import { TEXT_CASES } from '../../../test/providers/text-cases.js';

/** The body in pieces of these sizes, repeated, which may split any character or line. */
function chunked(body: string, sizes: number[]) {
  const bytes = new TextEncoder().encode(body);
  return new ReadableStream({
    start(controller) {
      for (let at = 0, turn = 0; at < bytes.length; turn++)
        controller.enqueue(bytes.subarray(at, (at += sizes[turn % sizes.length])));
      controller.close();
    },
  });
}

async function check({ body, type = 'text/event-stream', ...expected }, sizes: number[]) {
  const bodies = [];
  const provider = providerFor(
    async (request) => {
      bodies.push(await request.json());
      return new Response(chunked(body, sizes), { headers: { 'content-type': type } });
    },
    { maxRetries: 0 },
  );
  const reply = await ask(provider);
  expect(reply.error?.kind ?? reply.error).toBe(expected.error);
  expect(reply.text).toBe(expected.text ?? '');
  expect(reply.reasoning).toBe(expected.reasoning ?? '');
  expect(reply.usage).toEqual(expected.usage);
  expect(reply.calls.map((call) => [call.name, call.arguments])).toEqual(expected.calls ?? []);
  if (expected.error) return;

  const ids = reply.calls.map((call) => call.id);
  expect(new Set(ids).size).toBe(ids.length);
  expect(reply.announced).toEqual(reply.calls.map((call) => call.name).slice(0, reply.announced.length));
  await ask(provider, { messages: reply.history });
  const [, assistant, ...results] = bodies[1].messages;
  expect(results.map((result) => result.tool_call_id)).toEqual(ids);
  expect(assistant).toMatchObject(expected.echo ?? {});
}

describe.each([...TEXT_CASES, ...CALL_CASES])('$name', ({ name: _name, ...quirk }) => {
  test('in one piece, and byte by byte', async () => {
    await check(quirk, [Infinity]);
    await check(quirk, [1]);
  });

  test('in random pieces', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 }), (sizes) =>
        check(quirk, sizes),
      ),
      { seed: 5, numRuns: 8 },
    ));
});

test('a stream cut at any byte before its finish reason fails, and yields no call', async () => {
  const { body } = CALL_CASES[0];
  const finishedAt = body.indexOf('"tool_calls"}]}') + '"tool_calls"}]}'.length;
  for (let length = 'data'.length; length < finishedAt; length++) {
    const { error, calls } = await ask(providerFor(async () => new Response(body.slice(0, length))));
    expect([length, error?.kind, calls]).toEqual([length, 'cut-off', []]);
  }
});

test('one network read gives one text event', async () => {
  const { events } = await ask(
    providerFor(async () => new Response(sse(say('a'), say('b'), say('c'), end()))),
  );
  expect(events).toEqual([{ type: 'text', text: 'abc' }]);
});

test('arguments that never end are cut off', async () => {
  const fragment = { index: 0, function: { name: 'get_weather', arguments: 'a'.repeat(10_000) } };
  const bytes = new TextEncoder().encode(sse(delta({ tool_calls: [fragment] })));
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(bytes) });
  const { error } = await ask(providerFor(async () => new Response(body)));
  expect(error).toMatchObject({ kind: 'cut-off', message: expect.stringContaining('limit') });
});

test('a connection left open after [DONE] is closed', async () => {
  let cancelled = false;
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(new TextEncoder().encode(sse(say('Hi'), DONE))),
    cancel: () => void (cancelled = true),
  });
  const { text, error } = await ask(providerFor(async () => new Response(body)));
  expect([text, error, cancelled]).toEqual(['Hi', undefined, true]);
});
