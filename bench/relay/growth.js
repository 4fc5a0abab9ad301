// How the relay's CPU grows with ten times the input, in each API.
import { cpuOf } from './cpu.js';
import { median } from '../median.js';
import { openStream, startRoute } from './stream.js';
import { SUBJECTS } from './subjects.js';

const ROUNDS = 9;
/** Requests in a sample, so that each sample has its share of garbage collection. */
const REPEATS = 5;

const turn = (_, index) => [
  { role: 'user', content: `Find me item ${index}, in grün.` },
  {
    role: 'assistant',
    tool_calls: [{ id: `call_${index}`, function: { name: 'tool_0', arguments: '{"query":"item"}' } }],
  },
  { role: 'tool', tool_call_id: `call_${index}`, content: 'A product and its price. '.repeat(20) },
  { role: 'assistant', content: 'Here is what I found. '.repeat(5) },
];

const INPUTS = {
  'turns of history': {
    size: 80,
    run: async (route, length) => (await openStream(route, Array.from({ length }, turn).flat())).end(),
  },
  'words of reply': {
    size: 1000,
    run: async (route, words) => {
      const stream = await openStream(route);
      for (let said = 0; said < words; said += 100) await stream.say(100);
      await stream.end();
    },
  },
};

/** Gives milliseconds for a small input and one ten times its size. The first round warms the compiler up. */
export async function measureGrowth(api) {
  const route = await startRoute(SUBJECTS.serve.start, { api });
  const results = [];
  for (const [input, { size, run }] of Object.entries(INPUTS)) {
    const sample = (amount) =>
      cpuOf(route, async () => {
        for (let repeat = 0; repeat < REPEATS; repeat++) await run(route, amount);
      });
    const rounds = [];
    for (let round = 0; round <= ROUNDS; round++) rounds.push([await sample(size), await sample(size * 10)]);
    const [small, large] = [0, 1].map(
      (at) => median(rounds.slice(1).map((pair) => pair[at])) / REPEATS / 1000,
    );
    results.push({ input, size, small, large });
  }
  await route.close();
  return results;
}
