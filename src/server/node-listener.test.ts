import { once } from 'node:events';
import { request } from 'node:http';
import { connect, createServer } from 'node:http2';
import { buffer, json, text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { delta, hold, post, read, serve, sse, startRelay } from '../../test/relay/kit.js';
import { toNodeListener } from './index.js';

test('streams a reply through node:http, and knows the client address', async () => {
  const { handler, reports } = await startRelay();
  const url = await serve(toNodeListener(handler));
  const { events, headers } = await read(await fetch(`${url}/api/chat/chat/completions`, post()));
  expect(headers.get('content-type')).toContain('text/event-stream');
  expect(events[0].choices[0].delta.content).toBe('Hi');
  expect(events.at(-1)).toBe('[DONE]');
  expect(reports).toMatchObject([{ address: '127.0.0.1', outcome: 'completed' }]);
});

test.each([json, text, buffer])('works behind a body parser (%#)', async (parse) => {
  const { handler, requests } = await startRelay();
  const listener = toNodeListener(handler);
  const url = await serve(async (req, res) => listener(Object.assign(req, { body: await parse(req) }), res));
  expect((await read(await fetch(`${url}/chat/completions`, post()))).events.at(-1)).toBe('[DONE]');
  expect(requests[0].body.messages).toEqual([{ role: 'user', content: 'Hello' }]);
});

test('as middleware, leaves other paths alone and shows authorize what came before', async () => {
  const { handler, reports } = await startRelay({
    authorize: (_, { nodeRequest }) => nodeRequest.session.user,
  });
  const listener = toNodeListener(handler);
  const url = await serve((req, res) =>
    listener(Object.assign(req, { session: { user: 'u1' } }), res, () => res.end('the site')),
  );
  expect(await (await fetch(`${url}/about`)).text()).toBe('the site');
  await read(await fetch(`${url}/chat/completions`, post()));
  expect(reports[0].user).toBe('u1');
});

test.each([
  ['before the first token', () => {}],
  ['in the middle of a reply', hold],
])('a client that hangs up %s stops the provider', async (_, respond) => {
  const { handler, requests, reports } = await startRelay({}, respond);
  const url = await serve(toNodeListener(handler));
  const client = new AbortController();
  const response = fetch(`${url}/chat/completions`, post(undefined, { signal: client.signal })).catch(
    () => {},
  );
  await (respond === hold ? response : expect.poll(() => requests.length).toBe(1));
  client.abort();
  await expect.poll(() => requests[0].closed).toBe(true);
  expect(reports).toMatchObject([{ outcome: 'aborted', estimated: true }]);
});

test('a client that does not read holds the provider back, and then gets every chunk', async () => {
  const piece = sse(delta({ content: 'x'.repeat(50_000) }));
  const { handler, requests } = await startRelay({}, hold);
  const url = await serve(toNodeListener(handler));
  const sent = request(`${url}/chat/completions`, { method: 'POST' }).end(post().body);
  const [response] = await once(sent, 'response');
  const provider = requests[0].response;
  const drains = () =>
    once(provider, 'drain', { signal: AbortSignal.timeout(1000) }).then(Boolean, () => false);
  let pieces = 1;
  while (pieces < 1000 && (provider.write(piece) || (await drains()))) pieces++;
  expect(pieces).toBeLessThan(1000);
  provider.end(sse('[DONE]'));
  expect(await text(response)).toHaveLength(
    sse(delta({ content: 'Hi' }), '[DONE]').length + pieces * piece.length,
  );
});

test("sends what a wrapper makes of the relay's response", async () => {
  const { handler } = await startRelay();
  const url = await serve(
    toNodeListener(async (request, context) => {
      const response = await handler(request, context);
      for (const cookie of ['a=1', 'b=2']) response.headers.append('set-cookie', cookie);
      return request.headers.has('x-copy') ? response.clone() : response;
    }),
  );
  for (const headers of [{}, { 'x-copy': '1' }]) {
    const reply = await read(await fetch(`${url}/chat/completions`, post(undefined, { headers })));
    expect([reply.headers.getSetCookie(), reply.events.at(-1)]).toEqual([['a=1', 'b=2'], '[DONE]']);
  }
});

test('answers 400 for a bad host, and 500 for a handler that throws', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const url = await serve(toNodeListener(() => Promise.reject(new Error('Broken'))));
  const statusFor = async (host) =>
    (await once(request(url, { headers: { host } }).end(), 'response'))[0].statusCode;
  expect([await statusFor('a b'), await statusFor('shop.example')]).toEqual([400, 500]);
  expect(logged).toHaveBeenCalledOnce();
});

test('over HTTP/2, a client that hangs up stops the provider', async () => {
  const { handler, requests } = await startRelay({}, hold);
  const server = createServer(toNodeListener(handler)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const session = connect(`http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => void (session.destroy(), server.close()));
  const stream = session.request({ ':method': 'POST', ':path': '/chat/completions' }).end(post().body);
  expect(String((await once(stream, 'data'))[0])).toContain('Hi');
  stream.destroy();
  await expect.poll(() => requests[0].closed).toBe(true);
});

test.each([
  ['declared', { 'content-length': 1e9 }],
  ['chunked', {}],
])('refuses an oversized %s upload that has not ended', async (_, headers) => {
  const { handler, requests } = await startRelay({ limits: { maxBodyBytes: 1000 } });
  const url = await serve(toNodeListener(handler));
  const upload = request(`${url}/chat/completions`, { method: 'POST', headers }).on('error', () => {});
  upload.write('x'.repeat(2000));
  const [response] = await once(upload, 'response');
  expect(response.statusCode).toBe(413);
  expect(await json(response)).toMatchObject({ error: { code: 'request_too_large' } });
  expect(requests).toEqual([]);
  upload.destroy();
});
