import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { Agent, checkPairing, fakeSource, fakeTool, ProviderError } from '../../test/support/world.js';
import { loadCalls } from './turn.js';

// With nothing left to load, the gates are the only waits, and a schedule always plays the same way.
beforeAll(async () => {
  await loadCalls();
});

const TOOLS = [
  fakeTool('read', { readOnly: true }),
  fakeTool('write'),
  fakeTool('pay', { consequential: true }),
];
const EVENTS = 'reload crash duplicate stale stop offline remove restore type cancel deny'.split(' ');
const drain = () => new Promise((resolve) => setImmediate(resolve));

/**
 * One tab, its saved record and a scripted model. Each wait of the agent's is a gate, opened one at a time,
 * and the schedule says what happens before each.
 */
async function play(plan: string[][], schedule: (string | undefined)[]) {
  const gates: (() => void)[] = [];
  const pause = () => new Promise<void>((resolve) => gates.push(resolve));
  const runs: string[] = [];
  const approved = new Set<string>();
  const sent: string[] = [];
  const faults: unknown[] = [];
  let tools = TOOLS;
  let isOffline = false;
  let record: string | undefined;
  let serial = 0;

  const provider = {
    async *stream({ messages }) {
      try {
        checkPairing(messages);
      } catch (error) {
        faults.push(error);
      }
      await pause();
      yield { type: 'text', text: 'Working.' };
      const step = plan[messages.filter((message) => message.calls).length] ?? [];
      for (const name of step) {
        const id = `call${serial++}`;
        yield { type: 'call', call: { id, name, arguments: JSON.stringify({ id }) } };
      }
      await pause();
      if (isOffline) {
        isOffline = false;
        throw new ProviderError('network', 'Offline');
      }
    },
  };
  const source = fakeSource(
    () => tools,
    (tool, { id }) => {
      if (!tool.readOnly) runs.push(id);
      if (tool.consequential && !approved.has(id)) faults.push(`${id} ran unasked`);
      return id;
    },
    pause,
  );
  const openPage = (handover?, keepsRecord = true) => {
    const save = (conversation) => {
      if (keepsRecord) record = JSON.stringify(conversation);
      return pause();
    };
    const page = new Agent({
      sources: [source],
      page: source,
      settings: () => ({ provider }),
      store: { save },
    });
    if (record) page.load(JSON.parse(record), handover);
    return page;
  };
  const copies: Agent[] = [];
  let agent = openPage();
  const lastCalls = (of = agent) => of.messages.at(-1)?.calls ?? [];
  const say = () => void agent.send(sent[sent.push(`Message ${sent.length}`) - 1]);
  const reload = (handover?) => {
    agent.suspend();
    agent = openPage(handover);
  };
  const happen = {
    reload: () => reload({ age: 0 }),
    stale: () => reload({ age: 1e9 }),
    crash: () => reload(),
    duplicate: () => copies.push(openPage(undefined, false)),
    stop: () => agent.stop(),
    offline: () => (isOffline = true),
    remove: () => (tools = TOOLS.filter((_, index) => index !== serial % 3)),
    restore: () => (tools = TOOLS),
    type: say,
    cancel: () => agent.cancel(lastCalls().find((call) => !call.result)?.id),
    deny: () => agent.deny(lastCalls().find((call) => !call.result)?.id),
  };

  say();
  const results = new Map();
  for (let tick = 0; ; tick++) {
    await drain();
    for (const { id, result } of agent.messages.flatMap((message) => message.calls ?? [])) {
      if (results.has(id) && results.get(id) !== result) faults.push(`The result of ${id} changed`);
      if (result) results.set(id, result);
    }
    if (tick > 2000) throw new Error('The turn never ended');
    if (schedule[tick]) happen[schedule[tick]]();
    else if (gates.length) gates.shift()!();
    else if (agent.status === 'awaiting-approval') {
      const call = lastCalls().find(({ state }) => state === 'awaiting-approval');
      approved.add(call.input.id);
      agent.approve(call.id, tick % 2 === 0);
    } else if (agent.status === 'paused' || agent.status === 'error') agent.resume();
    else break;
  }
  return { agent, copies, runs, sent, faults };
}

test('however a turn is interrupted, no write is repeated, no call unanswered and no message lost', async () => {
  const plans = fc.array(fc.array(fc.constantFrom('read', 'write', 'pay'), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
  });
  const interruption = fc.tuple(fc.nat(60), fc.constantFrom(...EVENTS));
  const property = fc.asyncProperty(
    plans,
    fc.array(interruption, { maxLength: 8 }),
    async (plan, interruptions) => {
      const schedule: string[] = [];
      for (const [tick, event] of interruptions) schedule[tick] = event;
      await check(plan, schedule);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 1500 });
});

test.each(EVENTS)('one %s at each await of a long turn does no harm', async (event) => {
  for (let tick = 0; tick < 70; tick++) {
    await check(
      [['read', 'read', 'write'], ['pay'], ['write', 'read']],
      Object.assign([], { [tick]: event }),
    );
  }
});

async function check(plan, schedule) {
  const { agent, copies, runs, sent, faults } = await play(plan, schedule);
  const calls = agent.messages.flatMap((message) => message.calls ?? []);
  expect(faults).toEqual([]);
  expect([agent, ...copies].map(({ status }) => status)).toEqual([agent, ...copies].map(() => 'idle'));
  expect(runs).toEqual([...new Set(runs)]);
  expect(calls.filter((call) => !call.result)).toEqual([]);
  // What the model is told agrees with what happened.
  for (const { wireId, state, tool } of calls) {
    if (state !== 'outcome-unknown' && !tool?.readOnly) expect(runs.includes(wireId)).toBe(state === 'done');
  }
  expect(runs.filter((id) => !calls.some((call) => call.wireId === id))).toEqual([]);
  expect(agent.messages.filter(({ role }) => role === 'user').map(({ content }) => content)).toEqual(sent);
}
