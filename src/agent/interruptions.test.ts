import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { BACKENDS, serverTools } from '../../test/protocols/backends.js';
import { Agent, checkPairing, fakeSource, fakeTool, ProviderError } from '../../test/support/world.js';
import { scriptedModel } from '../testing/index.js';
import { loadCalls } from './turn.js';

// With nothing left to load, the gates are the only waits, and a schedule always plays the same way.
beforeAll(async () => {
  await loadCalls();
  await Promise.all([
    import('./backend.js'),
    import('../providers/ai-sdk/exchange.js'),
    import('../providers/ag-ui/exchange.js'),
  ]);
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
async function play(plan: string[][], schedule: (string | undefined)[], backend?) {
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

  /** The calls of a backend that the page has been told of. */
  const seen = new Set<string>();
  const serverRuns: string[] = [];
  /** A backend may get a request after a whole reply, or when the visitor asks. */
  let mayRequest = false;
  let working = 0;

  const scripted = {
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

  /** The real route runs to its end whatever becomes of the page, and its events then arrive one by one. */
  function overBackend() {
    const model = scriptedModel(({ messages }) => ({
      text: 'Working.',
      calls: (plan[messages.filter((message) => message.tool_calls).length] ?? []).map((name) => {
        const id = `call${serial++}`;
        return { id, name, arguments: { id } };
      }),
    }));
    const route = backend.route(
      model,
      serverTools((name, { id }) => {
        if (name === 'transfer' && !approved.has(id)) faults.push(`${id} ran unasked`);
        serverRuns.push(id);
      }),
    );
    async function* deliver(events: string[], signal: AbortSignal) {
      for (const event of events) {
        const isLast = event === events.at(-1);
        if (isLast || /tool-(input-av|output)|TOOL_CALL_(END|RESULT)/.test(event)) {
          await pause();
          if (signal.aborted) return;
          if (isOffline) {
            isOffline = false;
            throw new TypeError('Offline');
          }
          seen.add(/call\d+/.exec(event)?.[0]);
          mayRequest ||= isLast;
        }
        yield new TextEncoder().encode(event);
      }
    }
    async function fetch(request: Request) {
      if (!mayRequest) faults.push('A request was repeated unasked');
      mayRequest = false;
      working++;
      const text = await route(request)
        .then((response) => response.text())
        .finally(() => working--);
      faults.push(...model.refusals.splice(0), ...(text.match(/.*("type":"error"|RUN_ERROR).*/) ?? []));
      return new Response(ReadableStream.from(deliver(text.split(/(?<=\n\n)/), request.signal)));
    }
    return backend.provider({ endpoint: 'https://shop.test/api/agent', fetch });
  }
  const provider = backend ? overBackend() : scripted;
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
  const say = () => {
    mayRequest ||= !['streaming', 'running'].includes(agent.status);
    void agent.send(sent[sent.push(`Message ${sent.length}`) - 1]);
  };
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
    do await drain();
    while (working);
    for (const { id, result } of agent.messages.flatMap((message) => message.calls ?? [])) {
      if (results.has(id) && results.get(id) !== result) faults.push(`The result of ${id} changed`);
      if (result) results.set(id, result);
    }
    if (tick > 2000) throw new Error(`The turn never ended.`, { cause: faults[0] });
    if (schedule[tick]) happen[schedule[tick]]();
    else if (gates.length) gates.shift()!();
    else if (agent.status === 'awaiting-approval') {
      const call = lastCalls().find(({ state }) => state === 'awaiting-approval');
      approved.add(call.input.id);
      agent.approve(call.id, tick % 2 === 0);
    } else if (agent.status === 'paused' || agent.status === 'error') {
      mayRequest = true;
      agent.resume();
    } else if (!backend || agent.status === 'idle') break;
  }
  return { agent, copies, runs, serverRuns, seen, sent, faults };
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

test.each(BACKENDS)(
  '$protocol: an interruption makes the backend repeat nothing unasked, and what it did stays on record',
  async (backend) => {
    const step = fc.array(fc.constantFrom('read', 'write', 'refund', 'transfer'), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 3 }),
      fc.array(fc.tuple(fc.nat(30), fc.constantFrom(...EVENTS)), { minLength: 1, maxLength: 6 }),
      (plan, interruptions) => check(plan, Object.fromEntries(interruptions), backend),
    );
    await fc.assert(property, { seed: 4, numRuns: 120 });
  },
);

async function check(plan, schedule, backend?) {
  const {
    agent,
    copies,
    runs: pageRuns,
    serverRuns,
    seen,
    sent,
    faults,
  } = await play(plan, schedule, backend);
  const runs = [...pageRuns, ...serverRuns];
  const calls = agent.messages.flatMap((message) => message.calls ?? []);
  expect(faults).toEqual([]);
  expect([agent, ...copies].map(({ status }) => status)).toEqual([agent, ...copies].map(() => 'idle'));
  expect(runs).toEqual([...new Set(runs)]);
  expect(calls.filter((call) => !call.result)).toEqual([]);
  // What the model is told agrees with what happened.
  for (const { wireId, state, tool } of calls) {
    if (state !== 'outcome-unknown' && !tool?.readOnly) expect(runs.includes(wireId)).toBe(state === 'done');
  }
  const known = [...pageRuns, ...serverRuns.filter((id) => seen.has(id))];
  expect(known.filter((id) => !calls.some((call) => call.wireId === id))).toEqual([]);
  expect(agent.messages.filter(({ role }) => role === 'user').map(({ content }) => content)).toEqual(sent);
}
