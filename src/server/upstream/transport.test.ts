import { brotliCompressSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ANSWER, HELLO, hold, KEY, mockProvider, refuse, startRelay } from '../../../test/relay/kit.js';

describe.each([
  ['node:http', {}],
  ['fetch', { fetch }],
])('through %s', (_, options) => {
  test('a connection is used again after a whole reply', async () => {
    const ports = [];
    const { ask } = await startRelay(options, (response) => {
      ports.push(response.socket.remotePort);
      response.end(ANSWER);
    });
    for (let turn = 0; turn < 5; turn++) await ask();
    expect(new Set(ports).size).toBeLessThan(3);
  });

  test('a redirect is followed, and another origin does not get the key', async () => {
    const moved = await mockProvider();
    const location = `${moved.baseURL}/chat/completions`;
    const { ask, requests } = await startRelay(options, refuse(307, '', { location }));
    expect((await ask()).text).toBe(ANSWER);
    expect(requests[0].headers.authorization).toContain(KEY);
    expect(moved.requests[0].headers.authorization).toBeUndefined();
    expect(moved.requests[0].body.messages).toEqual(HELLO.messages);
  });

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
  ])('a reply in %s is read', async (encoding, compress) => {
    const respond = (response) => response.setHeader('content-encoding', encoding).end(compress(ANSWER));
    expect((await (await startRelay(options, respond)).ask()).text).toBe(ANSWER);
  });

  test.each([
    ['before the answer', () => {}],
    ['within the reply', hold],
  ])('silence %s closes the connection', async (_, respond) => {
    const { ask, requests } = await startRelay({ ...options, limits: { maxSilenceSeconds: 1 } }, respond);
    expect((await ask()).error.code).toBe('upstream_timeout');
    await expect.poll(() => requests[0].closed).toBe(true);
  });
});
