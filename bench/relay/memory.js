// What a server holds for each open stream, and whether it lets go afterwards.
import { execSync } from 'node:child_process';
import { connect } from 'node:http2';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStream, startRoute } from './stream.js';
import { startOnHttp2 } from './subjects.js';

const WORDS = 5;
const OPENED_AT_ONCE = 250;
const WARM_UP_STREAMS = 250;
/** Idle connections close after about five seconds. */
const IDLE_MS = 7000;
const SPARE_FILES = 100;

/** A stream takes two sockets. Node raises its own limit on open files to the hard one. */
export function mostStreams() {
  const files = process.platform === 'win32' ? NaN : Number(execSync('ulimit -Hn'));
  return Math.floor((files - SPARE_FILES) / 2) || Infinity;
}

/** No stream goes on until all have had their first word, so they are open at once. */
async function burst(route, count) {
  let streams = [];
  const succeeded = async (steps) => (await Promise.allSettled(steps)).flatMap(({ value }) => value ?? []);
  for (let begun = 0; begun < count; begun += OPENED_AT_ONCE) {
    const length = Math.min(OPENED_AT_ONCE, count - begun);
    streams.push(...(await succeeded(Array.from({ length }, () => openStream(route)))));
  }
  const advance = (step) => succeeded(streams.map((stream) => step(stream).then(() => stream)));
  for (let word = 0; word < WORDS; word++) streams = await advance((stream) => stream.say());
  const during = await route.memory();
  streams = await advance((stream) => stream.end());
  await sleep(IDLE_MS);
  return { lost: count - streams.length, during, after: await route.memory() };
}

/** Bytes for each stream. A second burst shows a leak, since the first leaves compiled code and filled pools behind. */
export async function measureMemory({ start, isRelay }, count) {
  const route = await startRoute(start);
  try {
    const { after: before } = await burst(route, WARM_UP_STREAMS);
    // The same visitors come twice, since a visitor's counts are meant to outlast their reply.
    const first = await burst({ ...route }, count);
    const second = isRelay ? await burst({ ...route }, count) : undefined;
    return {
      live: (first.during.live - before.live) / count,
      rss: (first.during.rss - before.rss) / count,
      lost: first.lost + (second?.lost ?? 0),
      kept: (first.after.live - before.live) / count,
      leaked: second && (second.after.live - first.after.live) / count,
    };
  } finally {
    await route.close();
  }
}

/** The streams lost when the clients share a socket, so that twice as many fit the limit on open files. */
export async function lostOnHttp2(count) {
  const route = await startRoute(startOnHttp2);
  const session = connect(route.url, { maxSessionMemory: 1000 });
  const post = (headers, body) =>
    session.request({ ':method': 'POST', ':path': '/chat/completions', ...headers }).end(body);
  try {
    return (await burst({ ...route, post }, count)).lost;
  } finally {
    session.destroy();
    await route.close();
  }
}
