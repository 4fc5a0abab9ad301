// With default limits, no one client or failure closes the site, and ordinary use is never refused.
import { once } from 'node:events';
import { request } from 'node:http';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toNodeListener } from '../../src/server/index.js';
import { ANSWER, delta, HELLO, hold, read, refuse, serve, sse, startRelay, usage } from './kit.js';
import { freePort, runRedis, skipRedis } from './redis-server.js';

const OTHER = { address: '8.0.0.2' };
const saying = (content) => ({ stream: true, messages: [{ role: 'user', content }] });
const times = (length, work) => Promise.all(Array.from({ length }, (_, index) => work(index)));
const tokensIn = (reports) => reports.reduce((sum, each) => sum + each.inputTokens + each.outputTokens, 0);

/** Two copies on one Redis, which take requests in turn. */
async function startCopies(options, respond) {
  const port = await freePort();
  await runRedis(port);
  const redis = new Redis(port, '127.0.0.1');
  onTestFinished(() => redis.disconnect());
  await once(redis, 'ready');
  const [logs, reports] = [[], []];
  const shared = { redis, log: (line) => logs.push(line), onUsage: (report) => reports.push(report) };
  const copies = await times(2, () => startRelay({ ...options, ...shared }, respond));
  let turn = 0;
  const inTurn =
    (method) =>
    (...args) =>
      copies[turn++ % 2][method](...args);
  return { handler: inTurn('handler'), send: inTurn('send'), ask: inTurn('ask'), logs, reports };
}

describe.each([['in memory', startRelay], ...(skipRedis ? [] : [['on Redis', startCopies]])])(
  '%s',
  (_, start) => {
    test("hang-ups on huge messages spend one visitor's share, and the refusal is logged", async () => {
      const { send, reports, logs } = await start({}, hold);
      for (const letter of ['語', 'x'])
        for (let count = 0; count < 14; count++)
          await (await send(saying(letter.repeat(999_000)))).body.cancel();
      expect(tokensIn(reports)).toBeLessThanOrEqual(500_000);
      expect(logs[0]).toContain('limits.tokensPerVisitorPerDay');
      expect((await send(HELLO, OTHER)).status).toBe(200);
    });

    test("the longest replies, side by side, are stopped at about one visitor's share", async () => {
      const long = sse(...Array(25).fill(delta({ content: 'word'.repeat(1000) })), delta({}, 'stop'));
      const { send, ask, reports } = await start({}, long);
      const replies = await Promise.all((await times(40, () => send())).map(read));
      expect(replies.map(({ error }) => error?.code)).toContain('insufficient_quota');
      expect(tokensIn(reports)).toBeLessThan(600_000);
      expect((await ask(HELLO, OTHER)).events.at(-1)).toBe('[DONE]');
    });

    test.each([
      ['refuses', refuse(503, '')],
      ['breaks off', sse(delta({ content: 'Hi' }))],
    ])('a provider that %s spends no budget', async (_, outage) => {
      const { ask } = await start({}, outage);
      for (let count = 0; count < 6; count++)
        expect((await ask(saying('x'.repeat(999_000)))).error.status).toBeGreaterThanOrEqual(500);
    });

    test('cached tokens count at their price', async () => {
      const counts = { prompt_tokens: 1_010_000, prompt_tokens_details: { cached_tokens: 1_010_000 } };
      const { ask } = await start({}, sse(delta({}, 'stop'), { usage: counts }));
      for (const status of [200, 200, 200, 200, 200, 429]) expect((await ask()).status).toBe(status);
    });

    test('a spent budget refills without waiting for the next day', async () => {
      const limits = { tokensPerDay: 86_400_000, requestsPerMinute: Infinity };
      const { ask } = await start({ limits }, sse(delta({}, 'stop'), usage(86_402_000, 0)));
      await ask();
      expect((await ask(HELLO, OTHER)).error.code).toBe('insufficient_quota');
      await expect.poll(async () => (await ask(HELLO, OTHER)).status, { interval: 250 }).toBe(200);
    });

    test('a task of 20 steps meets no limit, even with no cache', async () => {
      const respond = (response, body) =>
        response.end(sse(delta({}, 'stop'), usage(JSON.stringify(body).length / 4, 1000)));
      const { ask } = await start({}, respond);
      for (let step = 0; step < 20; step++)
        expect((await ask(saying('word'.repeat(6000 + 1500 * step)))).status).toBe(200);
    });

    test.each([
      ['one office address', { address: '8.0.0.1' }],
      ['a proxy that hides them', { address: '127.0.0.1' }],
    ])('thirty people behind %s are served at once, and for 20 steps each', async (_, from) => {
      let respond = hold;
      const { send, ask, logs } = await start({}, (response) => respond(response));
      const open = await times(30, () => send(HELLO, from));
      expect(open.map(({ status }) => status)).toEqual(Array(30).fill(200));
      await Promise.all(open.map(({ body }) => body.cancel()));
      respond = (response) => response.end(ANSWER);
      await times(30, async () => {
        for (let step = 1; step < 20; step++) expect((await ask(HELLO, from)).status).toBe(200);
      });
      expect(logs.filter((line) => line.includes('refused'))).toEqual([]);
    });

    test('people behind a reverse proxy each have their own limits', async () => {
      const { send } = await start({ limits: { concurrentPerVisitor: 1 } }, hold);
      const via = (index) => ({ address: '127.0.0.1', headers: { 'x-forwarded-for': `8.0.0.${index}` } });
      const replies = await times(20, (index) => send(HELLO, via(index)));
      expect(replies.map(({ status }) => status)).toEqual(Array(20).fill(200));
      expect((await send(HELLO, via(0))).status).toBe(429);
    });

    test("stalled uploads take nobody's place, and end at their deadline", async () => {
      const limits = { concurrent: 1, concurrentPerVisitor: 1, maxUploadSeconds: 2 };
      const { handler, ask, logs } = await start({ limits });
      const url = `${await serve(toNodeListener(handler))}/chat/completions`;
      const uploads = await times(8, async () => {
        const upload = request(url, { method: 'POST', headers: { expect: '100-continue' } }).on(
          'error',
          () => {},
        );
        await once(upload, 'continue');
        upload.write('{');
        return { answered: once(upload, 'response') };
      });
      expect((await ask(HELLO, { address: '127.0.0.1' })).status).toBe(200);
      for (const { answered } of uploads) expect((await answered)[0].statusCode).toBe(408);
      expect(logs[0]).toContain('limits.maxUploadSeconds');
    });
  },
);
