import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ANSWER, delta, HELLO, hold, refuse, setClock, sse, startRelay } from '../../../test/relay/kit.js';

const HOUR = 3_600_000;
const from = (address, headers) => ({ address, headers });
const saying = (content) => ({ stream: true, messages: [{ role: 'user', content }] });
const costing = (tokens, details) =>
  sse(delta({ content: 'Hi' }, 'stop'), { usage: { prompt_tokens: tokens, prompt_tokens_details: details } });

/** How many requests in a row are served, of 100 at most. */
async function served(ask, init = {}) {
  let count = 0;
  while (count < 100 && (await ask(HELLO, init)).status === 200) count++;
  return count;
}

test("the site's budget refills steadily, and says when there is enough", async () => {
  setClock('2030-01-01T23:59:00Z');
  const { ask, logs } = await startRelay({ limits: { tokensPerDay: 24_000 } }, costing(1000));
  expect(await served(ask)).toBe(24);
  const { error, headers } = await ask(saying('x'.repeat(3960)), from('8.0.0.2'));
  expect(error.code).toBe('insufficient_quota');
  expect(Number(headers.get('retry-after'))).toBeCloseTo(3600, -2);
  expect(logs).toEqual([expect.stringContaining('limits.tokensPerDay')]);
  vi.setSystemTime(Date.now() + 3 * HOUR);
  expect(await served(ask)).toBe(3);
  vi.setSystemTime(Date.now() + 100 * HOUR);
  expect(await served(ask)).toBe(24);
});

describe('one visitor', () => {
  test.each([
    [{}, 10],
    [{ tokensPerDay: 40_000_000 }, 40],
    [{ tokensPerDay: 1_000_000 }, 4],
    [{ tokensPerDay: Infinity }, 10],
    [{ tokensPerVisitorPerDay: 100_000 }, 2],
  ])('under %o has a share of the day', async (limits, count) => {
    const { ask, logs } = await startRelay({ limits }, costing(50_000));
    setClock('2030-01-01T12:00:00Z');
    expect(await served(ask)).toBe(count);
    expect(logs).toEqual([expect.stringContaining('limits.tokensPerVisitorPerDay')]);
    expect((await ask(HELLO, from('8.0.0.2'))).status).toBe(200);
  });

  test('pays for a hang-up by its length, since reasoning may not show', async () => {
    setClock('2030-01-01T12:00:00Z');
    const { send } = await startRelay(
      { limits: { tokensPerVisitorPerDay: 20_000, maxOutputTokens: 25_000 } },
      hold,
    );
    for (const seconds of [0, 0, 190]) {
      const { status, body } = await send();
      vi.setSystemTime(Date.now() + seconds * 1000);
      await body.cancel();
      expect(status).toBe(200);
    }
    expect((await send()).status).toBe(429);
  });

  test('pays for a reply that they left unread until its deadline', async () => {
    const limits = { tokensPerVisitorPerDay: 1000, maxReplySeconds: 1 };
    const { send, reports } = await startRelay({ limits }, hold);
    await send();
    await expect.poll(() => reports).toMatchObject([{ outcome: 'failed' }]);
    expect((await send()).status).toBe(429);
  });

  test('is not freed by claiming to be a proxy', async () => {
    const { ask } = await startRelay({}, costing(250_000));
    expect(await served(ask, from('8.0.0.1', { 'x-forwarded-for': '10.0.0.1' }))).toBe(2);
  });

  test('may be the whole site behind a proxy that hides its visitors, and then has no share', async () => {
    const { ask } = await startRelay({}, costing(4_000_000));
    expect(await served(ask, from('10.0.0.1'))).toBe(3);
  });
});

test.each([
  [undefined, { cached_tokens: 1000 }, 40],
  [{ input: 2, cachedInput: 1, output: 8 }, { cached_tokens: 1000 }, 8],
  [{ input: 0, cachedInput: 0, output: 0 }, { cached_tokens: 1000 }, 40],
  [{ input: 2, cacheWrite: 4, output: 8 }, { cache_write_tokens: 1000 }, 2],
])('at prices of %o, %o count at their price', async (prices, details, count) => {
  setClock('2030-01-01T12:00:00Z');
  const { ask } = await startRelay({ prices, limits: { tokensPerDay: 4000 } }, costing(1000, details));
  expect(await served(ask)).toBe(count);
});

describe("a failure of the provider's costs nothing", () => {
  test.each([
    ['a refusal', refuse(500, '')],
    ['a reset', (response) => response.destroy()],
    ['an empty reply', ''],
    ['a reply that breaks off', sse(delta({ content: 'Hi' }))],
    ['an error in a reply', sse(delta({ content: 'Hi' }), { error: { code: 503 } })],
    ['silence', () => {}],
  ])('%s', async (_, respond) => {
    const { ask } = await startRelay({ limits: { tokensPerDay: 1, maxSilenceSeconds: 1 } }, respond);
    for (const _ of [1, 2]) expect((await ask()).error.status).toBeGreaterThanOrEqual(500);
  });

  test('but a reply that the request itself broke is paid for', async () => {
    const respond = sse(delta({ content: 'Hi' }), { error: { code: 400, message: 'No.' } });
    const { ask } = await startRelay({ limits: { tokensPerDay: 1 } }, respond);
    expect([(await ask()).error.status, (await ask()).error.status]).toEqual([400, 429]);
  });
});

test('a long reply that is alone is written to its end, even past the budget', async () => {
  const long = sse(...Array(20).fill(delta({ content: 'word'.repeat(1000) })), delta({}, 'stop'));
  const { ask } = await startRelay({ limits: { tokensPerDay: 5000 } }, long);
  expect([(await ask()).events.at(-1), (await ask()).status]).toEqual(['[DONE]', 429]);
});

describe('while replies in progress may need the rest of a budget', () => {
  const limits = { tokensPerDay: 8000 };

  test('a request waits for one to end', async () => {
    const { send, requests } = await startRelay({ limits }, hold);
    const [first] = await Promise.all([send(), send()]);
    const third = send();
    await expect(
      Promise.race([third, new Promise((resolve) => setTimeout(resolve, 100))]),
    ).resolves.toBeUndefined();
    requests.forEach(({ response }) => response.end(ANSWER));
    await first.text();
    expect((await third).status).toBe(200);
  });

  test('and after a while is told to try again', async () => {
    const { send, ask, logs } = await startRelay({ limits }, hold);
    await Promise.all([send(), send()]);
    setClock(Date.now());
    const hurry = setInterval(() => vi.setSystemTime(Date.now() + 5000), 20);
    onTestFinished(() => clearInterval(hurry));
    const { error, headers } = await ask();
    expect([error.code, headers.get('retry-after')]).toEqual(['rate_limit_exceeded', '2']);
    expect(logs).toEqual([expect.stringContaining('limits.tokensPerDay')]);
  });
});

test('a budget cannot be held by one request of many tiny images', async () => {
  const { ask, requests } = await startRelay();
  const content = Array(256).fill({ type: 'image_url', image_url: { url: 'data:image/' } });
  const { error } = await ask({ stream: true, messages: Array(28).fill({ role: 'user', content }) });
  expect([error.code, requests]).toEqual(['context_length_exceeded', []]);
});
