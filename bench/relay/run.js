// Measures the relay beside bare pipes and other gateways, all on loopback. See bench/README.md.
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { BODIES, costliestBody } from './costly-bodies.js';
import { measureCpu } from './cpu.js';
import { measureFirstToken } from './first-token.js';
import { measureGrowth } from './growth.js';
import { lostOnHttp2, measureMemory, mostStreams } from './memory.js';
import { startRoute } from './stream.js';
import { installPeers, SUBJECTS } from './subjects.js';

const APIS = ['chat', 'responses', 'messages'];
const TARGET = { timesPipe: 2, firstTokenMs: 5, bodyMs: 500, growth: 11, keptBytes: 5000, leakedBytes: 1000 };

const { values: flags } = parseArgs({
  options: {
    parts: { type: 'string', default: 'speed,memory,growth,bodies' },
    servers: { type: 'string', default: Object.keys(SUBJECTS).join() },
    streams: { type: 'string', default: '10000' },
    rounds: { type: 'string', default: '5' },
  },
});
const subjects = [...new Set(['pipe', ...flags.servers.split(',')])].map((name) => SUBJECTS[name]);

/** Prints a line. `met` is undefined for a figure that has no target. */
function report(met, line) {
  console.log(`${met === undefined ? '      ' : met ? 'ok    ' : 'MISSED'} ${line}`);
  if (met === false) process.exitCode = 1;
}
const times = (value, base) => `${(value / base).toFixed(2)}×`;

async function speed() {
  const routes = [];
  try {
    for (const subject of subjects) {
      try {
        routes.push({ ...subject, ...(await startRoute(subject.start)) });
      } catch (error) {
        if (!subject.isPeer) throw error;
        report(undefined, `${subject.label} did not start: ${error.message}`);
      }
    }
    const cpu = await measureCpu(routes, Number(flags.rounds));
    const added = await measureFirstToken(routes);
    const [pipe] = cpu;
    const bestPeer = Math.min(...cpu.filter((_, at) => routes[at].isPeer).map(({ chunk }) => chunk));
    for (const [at, { label, isRelay }] of routes.entries()) {
      const { chunk, request } = cpu[at];
      report(
        isRelay && chunk <= pipe.chunk * TARGET.timesPipe && chunk < bestPeer,
        `${label}: ${chunk.toFixed(1)} µs of CPU a chunk (${times(chunk, pipe.chunk)}), ${request.toFixed(0)} µs a request`,
      );
    }
    for (const [at, { label, isRelay }] of routes.entries())
      report(
        isRelay && added[at] <= TARGET.firstTokenMs,
        `${label}: adds ${added[at].toFixed(2)} ms to the first token`,
      );
  } finally {
    await Promise.all(routes.map((route) => route.close()));
  }
}

async function memory() {
  const wanted = Number(flags.streams);
  const count = Math.min(wanted, mostStreams());
  const kB = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;
  let pipe;
  for (const subject of subjects.filter(({ isPeer }) => !isPeer)) {
    const { label, isRelay } = subject;
    const result = await measureMemory(subject, count);
    const { live, rss, lost, kept, leaked } = result;
    pipe ??= result;
    report(
      isRelay && live <= pipe.live * TARGET.timesPipe,
      `${label}: ${kB(live)} live a stream (${times(live, pipe.live)}), ${kB(rss)} resident (${times(rss, pipe.rss)})`,
    );
    report(isRelay && lost === 0, `${label}: lost ${lost} of ${count} streams open at once`);
    if (!isRelay) continue;
    report(
      kept < TARGET.keptBytes && leaked < TARGET.leakedBytes,
      `${label}: keeps ${kB(kept)} a stream afterwards, and ${kB(leaked)} more after a second burst`,
    );
  }
  if (count === wanted) return;
  const lost = await lostOnHttp2(wanted);
  report(lost === 0, `Over HTTP/2, to fit the limit on open files: lost ${lost} of ${wanted} streams`);
}

async function growth() {
  for (const api of APIS) {
    for (const { input, size, small, large } of await measureGrowth(api)) {
      report(
        large <= small * TARGET.growth,
        `${api}, ${size} and ${size * 10} ${input}: ${small.toFixed(1)} and ${large.toFixed(1)} ms of CPU (${times(large, small)})`,
      );
    }
  }
}

async function bodies() {
  const costliest = [];
  for (const [seed, api] of APIS.entries()) costliest.push(await costliestBody(api, seed));
  const [{ ms, recipe }] = costliest.toSorted((a, b) => b.ms - a.ms);
  report(
    ms < TARGET.bodyMs,
    `CPU for the costliest of ${BODIES * APIS.length} bodies: ${ms.toFixed(0)} ms, for ${JSON.stringify(recipe)}`,
  );
}

installPeers();
// A stream that stalls would otherwise hold the run for ever.
setTimeout(() => {
  console.error('The benchmark did not end in twenty minutes.');
  process.exit(1);
}, 1_200_000).unref();
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`,
);
for (const part of flags.parts.split(',')) await { speed, memory, growth, bodies }[part]();
