// Measures one relay process between a client and a scripted provider, all on loopback.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { bodyOf, MANY_DETAILS, MANY_FAULTS, recipes } from '../test/relay/costly-bodies.js';

const STREAMS = 1000;
const WORDS = 20;
const SAMPLES = 200;
const TARGET_MS = 5;
const APIS = ['chat', 'responses', 'messages'];
const BODIES = 100;
const BODY_TARGET_MS = 500;
/** The first burst leaves compiled code and filled pools behind. The second would show a leak of 1 kB a stream. */
const MEMORY_SLACK = { first: 5e6, second: 1e6 };
/** Idle connections to the provider close after about five seconds. */
const IDLE_MS = 6000;

setTimeout(() => {
  console.error('The benchmark did not end in five minutes.');
  process.exit(1);
}, 300_000).unref();

const tools = Array.from({ length: 10 }, (_, index) => ({
  type: 'function',
  function: {
    name: `tool_${index}`,
    description: 'Finds the products of the shop that match a query. '.repeat(3),
    parameters: { type: 'object', properties: { query: { type: 'string' }, limit: { type: 'number' } } },
  },
}));

async function start(...args) {
  const child = fork(new URL('relay-child.js', import.meta.url), args, {
    execArgv: ['--expose-gc', '--max-old-space-size=512'],
  });
  const answer = async () => (await once(child, 'message'))[0];
  return { url: await answer(), ask: (command) => (child.send(command), answer()) };
}

/** One request. It resolves to the time to its first token, or to `undefined` unless every word came back in order. */
async function chat({ url }, content, agent, onFirstToken = () => {}) {
  const body = JSON.stringify({ stream: true, tools, messages: [{ role: 'user', content }] });
  const sentAt = performance.now();
  let firstToken;
  let text = '';
  try {
    const [response] = await once(
      request(`${url}/chat/completions`, { method: 'POST', agent }).end(body),
      'response',
    );
    for await (const piece of response.setEncoding('utf8')) {
      text += piece;
      if (firstToken !== undefined || !text.includes('"content"')) continue;
      firstToken = performance.now() - sentAt;
      onFirstToken();
    }
  } catch {
    return undefined;
  }
  const echoed = [...text.matchAll(/"content":"(.*?)"/g)].map(([, word]) => word).join('');
  return echoed === content && text.endsWith('data: [DONE]\n\n') ? firstToken : undefined;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Alternates between the two routes, so that the machine's noise falls on both. */
async function firstTokenTimes() {
  const agent = new Agent({ keepAlive: true });
  const [direct, relayed] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    direct.push(await chat(provider, 'Hello there', agent));
    relayed.push(await chat(relay, 'Hello there', agent));
  }
  agent.destroy();
  if ([...direct, ...relayed].includes(undefined)) throw new Error('A reply was lost with no load.');
  return { direct: median(direct), relayed: median(relayed) };
}

/** No stream goes on until all have had their first token, so they are open at once. */
async function holdStreams() {
  const replies = [];
  const begun = (stream) =>
    new Promise((resolve) => {
      const words = Array.from({ length: WORDS }, (_, word) => `${stream}-${word}`);
      replies.push(chat(relay, `hold ${words.join(' ')}`, false, resolve).finally(resolve));
    });
  await Promise.all(Array.from({ length: STREAMS }, (_, stream) => begun(stream)));
  const memory = await relay.ask('memory');
  const open = await provider.ask('release');
  const lost = (await Promise.all(replies)).filter((time) => time === undefined).length;
  await sleep(IDLE_MS);
  return { open, lost, during: memory, after: await relay.ask('memory') };
}

/** The most CPU that a new relay process spends on one of many costly bodies, on all its threads. */
async function costliestBody(api, seed) {
  const { url, ask } = await start('relay', sink.url, api);
  // The first request loads code.
  await chat({ url }, 'Hello', false);
  let worst = { ms: 0 };
  for (const recipe of [MANY_FAULTS, MANY_DETAILS, ...recipes(seed, BODIES)]) {
    const body = bodyOf(recipe);
    const before = await ask('cpu');
    const response = await fetch(`${url}/chat/completions`, { method: 'POST', body });
    await response.text();
    if (![200, 400, 413].includes(response.status))
      throw new Error(`${JSON.stringify(recipe)} got ${response.status}.`);
    const { user, system } = await ask('cpu');
    const ms = (user + system - before.user - before.system) / 1000;
    if (ms > worst.ms) worst = { ms, recipe: { api, ...recipe } };
  }
  return worst;
}

const provider = await start('provider');
const relay = await start('relay', provider.url);

await firstTokenTimes(); // Warms the compiler up.
const { direct, relayed } = await firstTokenTimes();
const before = await relay.ask('memory');
const [first, second] = [await holdStreams(), await holdStreams()];
const sink = await start('sink');
const costliest = [];
for (const [seed, api] of APIS.entries()) costliest.push(await costliestBody(api, seed));
const [worst] = costliest.toSorted((a, b) => b.ms - a.ms);

const open = Math.min(first.open, second.open);
const lost = first.lost + second.lost;
const memoryIsBack =
  first.after.live - before.live < MEMORY_SLACK.first &&
  second.after.live - first.after.live < MEMORY_SLACK.second;
const megabytes = (kind) =>
  [before, first.during, first.after, second.after].map((at) => (at[kind] / 1e6).toFixed(1)).join(' / ');
const added = relayed - direct;
const results = [
  [open === STREAMS && lost === 0, `Streams open at once: ${open}, lost: ${lost}`],
  [memoryIsBack, `Live memory before / during / after / after a second burst: ${megabytes('live')} MB`],
  [
    added <= TARGET_MS,
    `Added to the first token: ${added.toFixed(2)} ms (median of ${SAMPLES}; ${direct.toFixed(2)} ms direct)`,
  ],
  [
    worst.ms < BODY_TARGET_MS,
    `CPU for the costliest of ${BODIES * APIS.length} bodies: ${worst.ms.toFixed(0)} ms, for ${JSON.stringify(worst.recipe)}`,
  ],
];
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const [met, line] of results) console.log(`${met ? 'ok    ' : 'MISSED'} ${line}`);
console.log(`       Resident memory, which the allocator keeps for reuse: ${megabytes('rss')} MB`);
process.exit(results.every(([met]) => met) ? 0 : 1);
