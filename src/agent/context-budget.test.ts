import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Agent, checkPairing, fakeSource, fakeTool } from '../../test/support/world.js';

const BUDGET = 20_000;

/** Plays turns, each a list of steps with their result sizes, and gives every request that the model got. */
async function requestsFor(turns: number[][][], attachments = []) {
  const requests = [];
  let steps: number[][] = [];
  const provider = {
    async *stream({ messages }) {
      requests.push(messages.slice(1));
      const sizes = steps.shift();
      if (!sizes) yield { type: 'text', text: 'a'.repeat(300) };
      for (const [index, size] of (sizes ?? []).entries()) {
        const id = `${requests.length}-${index}`;
        yield { type: 'call', call: { id, name: 'read', arguments: JSON.stringify({ id, size }) } };
      }
    },
  };
  const tools = [fakeTool('read', { readOnly: true })];
  const source = fakeSource(
    () => tools,
    (_, { size }) => 'r'.repeat(size),
  );
  const agent = new Agent({ sources: [source], settings: () => ({ provider, contextBudget: BUDGET }) });
  for (const [index, turn] of turns.entries()) {
    steps = [...turn];
    await agent.send(`Question ${index}`, attachments);
  }
  return { requests, agent };
}

const sizeOf = (messages) => messages.reduce((sum, { content }) => sum + content.length, 0);
const extendsRequest = (next, last) => JSON.stringify(next.slice(0, last.length)) === JSON.stringify(last);

test('each request fits the budget, starts with a question and keeps calls with their results', async () => {
  const step = fc.array(fc.integer({ min: 1, max: 30_000 }), { minLength: 1, maxLength: 3 });
  const turns = fc.array(fc.array(step, { maxLength: 4 }), { minLength: 5, maxLength: 25 });
  const property = fc.asyncProperty(turns, async (played) => {
    const { requests, agent } = await requestsFor(played);
    for (const request of requests) {
      checkPairing(request);
      expect(request[0].role).toBe('user');
      expect(sizeOf(request)).toBeLessThanOrEqual(BUDGET);
    }
    const kept = agent.messages.flatMap((message) => message.calls ?? []).map(({ result }) => result.length);
    expect(kept).toEqual(played.flat(2));
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test('old results are shortened before any turn is dropped', async () => {
  const { requests } = await requestsFor([[[9000]], [[9000]], [[3000]]]);
  const last = requests.at(-1);
  expect(last[0].content).toBe('Question 0');
  const results = last
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => content.includes('[Shortened'));
  expect(results).toEqual([true, true, false]);
});

test('most requests only add to the one before, so that a prompt cache holds', async () => {
  const { requests } = await requestsFor(Array.from({ length: 200 }, () => [[500]]));
  const rewrites = requests.filter(
    (request, index) => index && !extendsRequest(request, requests[index - 1]),
  );
  expect(rewrites.length).toBeGreaterThan(0);
  expect(rewrites.length).toBeLessThan(requests.length / 15);
});

test("the turn's own file outlasts its older results", async () => {
  const text = 'f'.repeat(BUDGET * 0.8);
  const { requests } = await requestsFor([[[2500], [2500]]], [{ type: 'text', name: 'a.csv', text }]);
  expect(requests.map(([question]) => question.content.includes(text))).toEqual([true, true, true]);
  expect(sizeOf(requests.at(-1))).toBeLessThanOrEqual(BUDGET);
});
