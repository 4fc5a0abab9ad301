/** Each provider's failure must end the same way whether the browser hears it directly or through the relay. */
import { describe, expect, test } from 'vitest';
import { createChatHandler } from '../../src/server/index.js';
import { ask, delta, end, HELLO, providerFor, say, sse } from '../support/provider.js';

const failing = (status: number, message: string, more = {}, headers = {}) =>
  Response.json({ error: { message, ...more } }, { status, headers });
const answer = () => new Response(sse(say('Done.')) + end());
const CALL = { index: 0, id: `call_${'x'.repeat(50)}`, function: { name: 'list_cart', arguments: '{}' } };

describe.each(['directly', 'through the relay'])('%s', (route) => {
  /** `respond` gets each request's body and its number. */
  function connect(respond: (body, index: number) => Response, maxRetries = 0) {
    const requests = [];
    const upstream = async (request: Request) => {
      const index = requests.push(await request.json()) - 1;
      return respond(requests[index], index);
    };
    const relay = createChatHandler({
      baseURL: 'https://llm.test/v1',
      model: 'm',
      log: () => {},
      fetch: (url, init) => upstream(new Request(url, init)),
    });
    return { provider: providerFor(route === 'directly' ? upstream : relay, { maxRetries }), requests };
  }

  test.each([
    [
      'rate-limit',
      402,
      'This would exceed your available credits',
      { metadata: { reason: 'in_flight_budget_exhausted' } },
    ],
    ['quota', 400, 'You have reached your specified API usage limits.', {}],
    ['quota', 400, 'You have reached your specified workspace API usage limits.', {}],
    ['quota', 429, 'You have reached your API usage limits', { type: 'rate_limit_error' }],
    ['quota', 429, 'Over', { details: { error_code: 'enforced_spend_limit_reached' } }],
    ['quota', 429, 'Over', { code: 'project_spend_limit_exceeded' }],
    ['quota', 400, 'Insufficient credits', {}],
    ['overflow', 400, "This model's maximum prompt length is 131072", {}],
    ['overflow', 400, 'Input is too long for requested model.', {}],
    ['overflow', 400, 'Your request exceeded model token limit: 262144', {}],
    ['overflow', 400, 'input length and `max_tokens` exceed context limit', {}],
    ['overflow', 429, 'Request too large for gpt-4o on tokens per min (TPM)', {}],
    ['rejected', 422, 'Bad role', { input: 'What is my credit balance?' }],
    ['filtered', 400, 'Blocked', { code: 'content_filter' }],
  ])('%s: %i %s %j', async (kind, status, message, more) => {
    const { provider } = connect(() => failing(status, message, more));
    expect((await ask(provider)).error.kind).toBe(kind);
  });

  test('a refused output cap is no overflow', async () => {
    const message =
      '`max_tokens` must be less than or equal to `512`, less than the `context_window` for this model';
    const { error } = await ask(connect(() => failing(400, message)).provider);
    expect(error.kind).toBe(route === 'directly' ? 'rejected' : 'setup');
  });

  test("OpenRouter's wait for requests in flight is passed on", async () => {
    const metadata = { reason: 'in_flight_budget_exhausted', headers: { 'Retry-After': '120' } };
    const { error } = await ask(connect(() => failing(402, 'Wait', { metadata })).provider);
    expect(error.message).toContain('Try again in 2 min');
  });

  test.each([
    ['an error', 500, '{"error":{"message":"', 'server', 1e6],
    ['a web page', 200, '<html>', undefined, 20e6],
    ['an event', 200, 'data: {"error":"', undefined, 20e6],
  ])('%s that never ends is read only up to a limit', async (_, status, start, kind, most) => {
    const piece = new Uint8Array(100_000).fill(120);
    let bytes = 0;
    const body = new ReadableStream({
      start: (controller) => controller.enqueue(new TextEncoder().encode(start)),
      pull: (controller) =>
        (bytes += piece.length) > 2 * most ? controller.close() : controller.enqueue(piece),
    });
    const { error } = await ask(connect(() => new Response(body, { status })).provider);
    expect(error).toMatchObject({ name: 'ProviderError', ...(kind && { kind }) });
    expect(error.message.length).toBeLessThan(1000);
    expect(bytes).toBeLessThan(most);
  });

  const groqError = {
    message: '`/city`: expected string',
    code: 'tool_use_failed',
    type: 'invalid_request_error',
  };
  const thinking = sse(delta({ reasoning: 'Let me look.' }));

  test.each([
    ['Gemini', thinking + end('function_call_filter: MALFORMED_FUNCTION_CALL'), 'MALFORMED'],
    [
      'OpenRouter',
      thinking +
        sse({ choices: [{ finish_reason: 'error', native_finish_reason: 'MALFORMED_FUNCTION_CALL' }] }),
      'MALFORMED',
    ],
    [
      'Groq',
      `${thinking}event: error\n${sse({ error: { ...groqError, status_code: 400 } })}`,
      'expected string',
    ],
  ])('a call that %s reports as malformed is told to the model, and retried', async (_, stream, words) => {
    const { provider, requests } = connect((_, index) => (index ? answer() : new Response(stream)), 1);
    expect(await ask(provider)).toMatchObject({
      text: 'Done.',
      reasoning: '',
      retries: [{ kind: 'server' }],
    });
    expect(requests[1].messages).toEqual([
      ...HELLO,
      { role: 'user', content: expect.stringContaining(words) },
    ]);
  });

  test('a call that stays malformed fails once the retries are used', async () => {
    const { provider, requests } = connect(() => Response.json({ error: groqError }, { status: 400 }), 1);
    expect([(await ask(provider)).error.kind, requests.length]).toEqual(['server', 2]);
  });

  describe('DeepSeek', () => {
    const deepSeek = ({ messages }, index) =>
      messages.some((message) => message.role === 'assistant' && !('reasoning_content' in message))
        ? failing(400, 'The `reasoning_content` in the thinking mode must be passed back to the API.')
        : index
          ? answer()
          : new Response(sse(delta({ reasoning_content: '', tool_calls: [CALL] })) + end('tool_calls'));

    test('gets its empty reasoning back', async () => {
      const { provider, requests } = connect(deepSeek);
      const { history } = await ask(provider);
      expect([(await ask(provider, { messages: history })).text, requests.length]).toEqual(['Done.', 2]);
    });

    test('gets an empty reasoning on a greeting, after one refusal', async () => {
      const { provider, requests } = connect(deepSeek);
      const messages = [{ role: 'assistant', content: 'Welcome.' }, ...HELLO];
      const texts = [(await ask(provider, { messages })).text, (await ask(provider, { messages })).text];
      expect([texts, requests.length]).toEqual([['Done.', 'Done.'], 3]);
    });
  });

  test.each([
    'Tool call id was call_x but must be a-z, A-Z, 0-9, with a length of 9.',
    "Invalid 'messages[1].tool_calls[0].id': string too long.",
    "Invalid 'input[1].call_id': string too long.",
    'messages.1.content.0.tool_use.id: String should match pattern',
  ])('a call id that is refused becomes nine letters and digits: %s', async (message) => {
    const { provider, requests } = connect(({ messages }, index) => {
      if (!index) return new Response(sse(delta({ tool_calls: [CALL] })) + end('tool_calls'));
      return /^[a-z\d]{9}$/i.test(messages[1].tool_calls[0].id) ? answer() : failing(400, message);
    });
    expect((await ask(provider, { messages: (await ask(provider)).history })).text).toBe('Done.');
    const [, called, result] = requests.at(-1).messages;
    expect(result.tool_call_id).toBe(called.tool_calls[0].id);
  });

  test('a description that is refused as too long goes on in the schema', async () => {
    const { provider, requests } = connect(({ tools }) =>
      tools[0].function.description.length > 1024
        ? failing(400, "Invalid 'tools[0].function.description': string too long.")
        : answer(),
    );
    const description = 'Some words. '.repeat(120).trim();
    expect((await ask(provider, { tools: [{ name: 'a', description }] })).text).toBe('Done.');
    const sent = requests.at(-1).tools[0].function;
    expect(`${sent.description} ${sent.parameters.description}`).toBe(description);
  });
});
