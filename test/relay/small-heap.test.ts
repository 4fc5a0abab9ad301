import { expect, test } from 'vitest';
import { bodyOf, MANY_FAULTS, recipes } from './costly-bodies.js';
import { ANSWER, KEY, serve, sse, delta } from './kit.js';
import { startProcess } from './processes.js';

/** A relay process with a heap of 512 MB, before a provider that keeps no request. */
async function startSmall(respond) {
  const url = await serve((request, response) => request.resume().on('end', () => respond(response)));
  const env = { OPENAI_API_KEY: KEY, OPENAI_MODEL: 'm', OPENAI_BASE_URL: url };
  return startProcess({ env: { ...env, NODE_OPTIONS: '--max-old-space-size=512' } });
}

test('any body up to the limit is served or refused', async () => {
  const relay = await startSmall((response) => response.end(ANSWER));
  const seen = new Set();
  for (const recipe of [MANY_FAULTS, ...recipes(1, 40)]) {
    const { status } = await relay.ask({ body: bodyOf(recipe) });
    expect([200, 400, 413], JSON.stringify(recipe)).toContain(status);
    seen.add(status);
  }
  expect([...seen]).toEqual(expect.arrayContaining([200, 400]));
});

test.each([
  ['large', [{ type: 'image_url', image_url: { url: `data:image/語${'A'.repeat(8e6)}` } }], []],
  ['finely divided', 'Hi', Array(45_000).fill({})],
])("one client's %s requests side by side are held back before memory runs out", async (_, content, a) => {
  const relay = await startSmall((response) => response.write(sse(delta({ content: 'Hi' }))));
  const messages = [
    { role: 'user', content },
    { role: 'assistant', content: 'a', extra_content: { a } },
  ];
  const body = JSON.stringify({ stream: true, messages });
  const open = [];
  while (open.length < 30 && open.at(-1)?.status !== 429) open.push(await relay.send({ body }));
  expect([open[0].status, open.at(-1).status]).toEqual([200, 429]);
  expect((await relay.send({ body, headers: { 'x-forwarded-for': '8.0.0.2' } })).status).toBe(200);
});
