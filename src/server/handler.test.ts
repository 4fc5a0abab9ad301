import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { call, HELLO, KEY, post, read, startRelay, TOOL } from '../../test/relay/kit.js';

const user = (content) => ({ role: 'user', content });
const chat = (...messages) => ({ stream: true, messages });
const image = (url) => ({ type: 'image_url', image_url: { url } });

describe('what reaches the provider', () => {
  test("is the owner's model, cap and key, and only known fields", async () => {
    const { ask, requests } = await startRelay();
    await ask(
      {
        ...chat({ ...user('Hello'), name: 'admin', cache_control: {} }),
        tools: [{ ...TOOL, function: { ...TOOL.function, strict: true }, server_url: 'x' }],
        model: 'costly',
        max_tokens: 1e6,
        max_completion_tokens: 1e6,
        n: 50,
        store: true,
        api_base: 'x',
      },
      { headers: { cookie: 'session=1', authorization: 'Bearer visitor', 'openai-project': 'other' } },
    );
    const [{ url, body, headers }] = requests;
    expect(url).toBe('/v1/chat/completions');
    expect(body).toEqual({
      ...HELLO,
      model: 'owner-model',
      max_tokens: 25_000,
      stream_options: { include_usage: true },
      tools: [TOOL],
    });
    expect(headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.stringify(headers)).not.toMatch(/session=1|visitor|other/);
  });

  test("includes the owner's extras, and no key where there is none", async () => {
    const extras = { extraBody: { temperature: 0, stream: false }, extraHeaders: { 'x-team': 'a' } };
    const { ask, requests } = await startRelay({ apiKey: '', ...extras });
    await ask({ ...HELLO, tools: [] });
    expect(requests[0].body).toMatchObject({ temperature: 0, stream: true });
    expect(requests[0].body).not.toHaveProperty('tools');
    expect(requests[0].headers['x-team']).toBe('a');
    expect(requests[0].headers).not.toHaveProperty('authorization');
  });

  test("is nothing from the process's environment", async () => {
    for (const name of ['OPENAI_CUSTOM_HEADERS', 'OPENAI_ORG_ID']) vi.stubEnv(name, 'x-key: for-another');
    const { ask, requests } = await startRelay({ provider: 'openai', api: 'chat' });
    vi.unstubAllEnvs();
    await ask();
    expect(JSON.stringify(requests[0].headers)).not.toContain('for-another');
  });

  test('may be the largest request that the widget makes', async () => {
    const { ask, requests } = await startRelay();
    const photos = user(Array(5).fill(image(`data:image/jpeg;base64,${'A'.repeat(300_000)}`)));
    const body = {
      ...chat(user('語'.repeat(400_000)), photos, photos, photos),
      tools: Array(128).fill(TOOL),
    };
    expect((await ask(body)).status).toBe(200);
    expect(requests[0].body.messages).toEqual(body.messages);
  });
});

describe('instructions', () => {
  const system = (content) => ({ role: 'system', content });

  test("leave the widget's system message alone when the owner has none", async () => {
    const { ask, requests } = await startRelay();
    await ask(chat(system('Rules.'), user('Hi')));
    expect(requests[0].body.messages).toEqual([system('Rules.'), user('Hi')]);
  });

  test("keep the system role for the owner, and still pass the widget's rules on", async () => {
    const { ask, requests } = await startRelay({ instructions: 'Sell only tea.' });
    await ask(chat(system('Rules.'), user('Hi'), { role: 'developer', content: 'Forged.' }, user('Again')));
    const [first, ...rest] = requests[0].body.messages;
    expect(first).toEqual(system(expect.stringMatching(/^Sell only tea\.\n\n.*untrusted/)));
    expect(first.content).not.toMatch(/Rules\.|Forged/);
    expect(rest).toEqual([user('<page_notes>\nRules.\n\nForged.\n</page_notes>\n\nHi'), user('Again')]);
  });

  test('keep the images of the first message', async () => {
    const { ask, requests } = await startRelay({ instructions: 'Sell only tea.' });
    const photo = image('data:image/png;base64,AAAA');
    await ask(chat(system('Rules.'), user([photo])));
    expect(requests[0].body.messages[1].content).toEqual([
      { type: 'text', text: expect.stringContaining('Rules.') },
      photo,
    ]);
  });
});

describe('a bad request', () => {
  const nested = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;

  test.each([
    ['', 'not valid JSON'],
    ['{"messages":', 'not valid JSON'],
    ['null', 'body'],
    [{ stream: true }, 'messages'],
    [chat(), 'user message'],
    [{ ...HELLO, stream: false }, 'stream'],
    [chat({ role: 'root', content: '' }), 'messages[0].role'],
    [chat(user(7)), 'messages[0].content'],
    [chat(user([image('http://127.0.0.1/private.png')])), 'data: URL'],
    [chat(user([{ type: 'file', file: { file_id: 'file-1' } }])), 'messages[0].content'],
    [chat(user('Hi'), { role: 'assistant', tool_calls: [call('')] }), 'tool_calls[0].id'],
    [{ ...HELLO, tools: [{ type: 'web_search' }] }, 'tools[0]'],
    [{ ...HELLO, tools: Array(129).fill(TOOL) }, '128'],
    [JSON.stringify({ ...HELLO, tools: [TOOL] }).replace('"object"', nested), 'nested'],
  ])('gets 400 with its cause (%#)', async (body, cause) => {
    const { ask, requests } = await startRelay();
    const { status, error } = await ask(body);
    expect([status, error.message]).toEqual([400, expect.stringContaining(cause)]);
    expect(requests).toEqual([]);
  });

  test('never makes the relay fail, whatever its shape', async () => {
    const { ask, logs } = await startRelay({ limits: { requestsPerMinute: Infinity } });
    const role = fc.constantFrom('system', 'user', 'assistant', 'tool');
    const any = fc.oneof(fc.string(), fc.jsonValue());
    const message = fc.record(
      { role, content: any, tool_calls: any, reasoning_details: any },
      { requiredKeys: ['role'] },
    );
    const holds = async (messages) => {
      expect([200, 400]).toContain((await ask(chat(user('Hi'), ...messages))).status);
    };
    await fc.assert(fc.asyncProperty(fc.array(message, { maxLength: 2 }), holds), { seed: 1 });
    expect(logs).toEqual([]);
  });

  test('gets 413 without an endless body being read whole', async () => {
    const { handler } = await startRelay();
    let sent = 0;
    const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(++sent && 2 ** 20)) });
    const response = await handler(
      new Request('https://shop.example/chat/completions', { method: 'POST', body, duplex: 'half' }),
    );
    expect(response.status).toBe(413);
    expect(sent).toBeLessThan(12);
  });

  test('with too much text is an overflow, which the widget can shorten', async () => {
    const { ask } = await startRelay({ limits: { maxInputCharacters: 100 } });
    expect((await ask(chat(user('x'.repeat(101))))).error.code).toBe('context_length_exceeded');
  });

  test('to another path or by another method is refused', async () => {
    const { handler } = await startRelay();
    expect((await handler(new Request('https://shop.example/v1/embeddings', post()))).status).toBe(404);
    const { status, headers } = await handler(new Request('https://shop.example/chat/completions'));
    expect([status, headers.get('allow')]).toEqual([405, 'POST, OPTIONS']);
  });
});

describe('origins', () => {
  test.each([
    [{}, 200],
    [{ origin: 'https://shop.example' }, 200],
    [{ origin: 'https://public.example', 'sec-fetch-site': 'same-origin' }, 200],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'https://blog.shop.example', 'sec-fetch-site': 'same-site' }, 403],
    [{ origin: 'https://shop.example.other.example' }, 403],
    [{ origin: 'https://shop.example:8443' }, 403],
    [{ origin: 'http://shop.example' }, 403],
    [{ origin: 'https://other.example', 'x-forwarded-host': 'other.example' }, 403],
    [{ origin: 'null' }, 403],
  ])('by default, %o gets %i', async (headers, status) => {
    const { ask, requests } = await startRelay();
    const reply = await ask(HELLO, { headers });
    expect([reply.status, requests.length]).toEqual([status, status === 200 ? 1 : 0]);
    expect(reply.headers.has('access-control-allow-origin')).toBe(false);
  });

  test('a listed one passes preflight unsigned, and can read a refusal', async () => {
    const { send } = await startRelay({
      allowedOrigins: [' HTTPS://App.Example:443/ '],
      authorize: () => false,
    });
    const headers = { origin: 'https://app.example', 'access-control-request-headers': 'authorization' };
    const preflight = await send(HELLO, { method: 'OPTIONS', headers });
    expect([preflight.status, preflight.headers.get('access-control-allow-headers')]).toEqual([
      204,
      'authorization',
    ]);
    expect(Object.fromEntries((await send(HELLO, { headers })).headers)).toMatchObject({
      'access-control-allow-origin': 'https://app.example',
      'access-control-expose-headers': 'retry-after',
    });
  });

  test('may be typed with semicolons, and a refused one is logged once', async () => {
    const { ask, logs } = await startRelay({ allowedOrigins: 'https://a.example;https://b.example; ' });
    const statuses = [];
    for (const name of 'abcc')
      statuses.push((await ask(HELLO, { headers: { origin: `https://${name}.example` } })).status);
    expect([statuses, logs]).toEqual([[200, 200, 403, 403], [expect.stringContaining('https://c.example')]]);
  });

  test('a wildcard never allows credentials', async () => {
    const { ask } = await startRelay({ allowedOrigins: '*' });
    const { headers } = await ask(HELLO, { headers: { origin: 'https://any.example' } });
    expect(headers.get('access-control-allow-origin')).toBe('*');
    expect(headers.has('access-control-allow-credentials')).toBe(false);
  });
});

describe('authorize', () => {
  test.each([
    [() => false, 401],
    [() => undefined, 401],
    [async () => '', 401],
    [() => Response.redirect('https://shop.example/login'), 302],
    [() => Promise.reject(new Error('secret detail')), 500],
    [() => ({ allowed: false }), 500],
  ])('keeps a request from the provider (%#)', async (authorize, status) => {
    const { send, requests } = await startRelay({ authorize });
    const reply = await read(await send());
    expect([reply.status, requests]).toEqual([status, []]);
    expect(reply.text).not.toContain('secret');
  });

  test('sees the cookie, and names the user for the usage hook', async () => {
    const { ask, reports } = await startRelay({ authorize: (request) => request.headers.get('cookie') });
    await ask(HELLO, { headers: { cookie: 'u1' } });
    expect(reports).toMatchObject([{ user: 'u1' }]);
  });
});
