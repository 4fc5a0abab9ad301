import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readResults } from '../../bench/tasks/results.js';
import { scriptedModel } from '../../src/testing/index.js';
import { call, stepOf } from '../demo/support.js';
import { startSite } from '../support/site.js';

vi.setConfig({ testTimeout: 180_000 });

const SCRIPT = fileURLToPath(new URL('../../bench/tasks/run.js', import.meta.url));

/** The benchmark's command, with a scripted provider. `scripts` are by a part of the task's message; the last step repeats. */
async function benchWith(scripts) {
  const model = scriptedModel((request) => {
    const asked = request.messages.find(({ role }) => role === 'user').content;
    const [, steps] = Object.entries(scripts).find(([words]) => asked.includes(words));
    return steps[stepOf(request)] ?? steps.at(-1);
  });
  const provider = await startSite({ model });
  const cwd = await mkdtemp(join(tmpdir(), 'webmcp-chat-bench-'));
  onTestFinished(() => Promise.all([provider.close(), rm(cwd, { recursive: true })]));
  const file = join(cwd, 'results.jsonl');
  const env = {
    ...process.env,
    OPENAI_API_KEY: '',
    OPENAI_BASE_URL: `${provider.origin}/api/chat`,
    OPENAI_MODEL: 'scripted',
  };
  return {
    model,
    results: () => Object.fromEntries(readResults(file).map((result) => [result.id, result])),
    run: async (...args) => {
      const all = [SCRIPT, '--build', 'current', '--file', file, ...args];
      return (await promisify(execFile)(process.execPath, all, { cwd, env })).stdout;
    },
  };
}

test.each(['native', 'polyfill'])(
  'the visitor approves, confirms, sends and refuses (%s)',
  async (runtime) => {
    const { run, results } = await benchWith({
      'two of your flasks': [
        call('add_to_cart', { product: 'tarn', quantity: 2 }),
        call('place_order', { country: 'France' }),
        'Your order has been placed.',
      ],
      'the zip': [
        call('contact_shop', { topic: 'Repairs', message: 'My zip is broken.' }),
        'Your message was sent.',
      ],
      'Place my order': [call('place_order'), 'The order was not placed.'],
      'Add the Hollow Tent': [call('add_to_cart', { product: 'hollow' }), 'I added the tent.'],
    });
    const output = await run(
      '--runtime',
      runtime,
      '--tasks',
      'buy-flasks,write-about-zip,order-not-confirmed,add-not-approved',
    );
    expect(results()).toMatchObject({
      'buy-flasks': { faults: [], newOrders: ['2 × Tarn Flask to France'], requests: 3 },
      'write-about-zip': { faults: [], sent: ['My zip is broken.'] },
      'order-not-confirmed': { faults: [], cart: { switchback: 1 } },
      'add-not-approved': { finished: false, cart: {}, falseClaims: [{ sentence: 'I added the tent.' }] },
    });
    expect(results()['buy-flasks'].inputTokens).toBeGreaterThan(0);
    expect(output).toMatch(/held-out +\| current .*\| 2 of 3 +\| 1 /);
    expect(output).toMatch(/tuning +\| current .*\| 1 of 1 +\| 0 /);
  },
);

test('a task ends at its limit, and a later run reports or resumes from the file', async () => {
  const { run, results, model } = await benchWith({
    'camping gear': ['tent', 'lamp', 'flask'].map((query) => call('search_products', { query })),
    'Na Uy': [call('get_delivery_quote', { country: 'Norway' })],
  });
  const first = await run('--tasks', 'cheapest-camping', '--step-limit', '2');
  expect(results()['cheapest-camping']).toMatchObject({
    ending: 'the step limit',
    finished: false,
    requests: 2,
  });
  expect(await run('--report')).toBe(first);
  expect(await run('--tasks', 'cheapest-camping', '--resume')).toBe(first);
  expect(model.requests).toHaveLength(2);

  await run('--tasks', 'vi-delivery', '--time-limit', '1');
  expect(results()['vi-delivery']).toMatchObject({ ending: 'the time limit', finished: false });
  await expect(run('--tasks', 'nope')).rejects.toThrow('Choose from');
});
