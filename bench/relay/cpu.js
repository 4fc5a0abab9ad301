// The CPU that a server's process spends, on all its threads and in the kernel, in microseconds.
import { median } from '../median.js';
import { openStream } from './stream.js';

const STREAMS = 50;
const WORDS = 200;

export async function cpuOf(route, work) {
  const before = await route.cpu();
  await work();
  return (await route.cpu()) - before;
}

/** A stream's next word is written when its last has arrived, so a slow server cannot save by reading two at once. */
async function sample(route) {
  let streams;
  const opening = await cpuOf(route, async () => {
    streams = await Promise.all(Array.from({ length: STREAMS }, () => openStream(route)));
  });
  const streaming = await cpuOf(route, async () => {
    for (let word = 0; word < WORDS; word++) await Promise.all(streams.map((stream) => stream.say()));
  });
  const ending = await cpuOf(route, () => Promise.all(streams.map((stream) => stream.end())));
  return { chunk: streaming / STREAMS / WORDS, request: (opening + ending) / STREAMS };
}

/** Gives each route's medians. They take turns, so that the machine's noise falls on all. */
export async function measureCpu(routes, rounds) {
  const samples = routes.map(() => []);
  // The first round warms the compiler up.
  for (let round = 0; round <= rounds; round++)
    for (const [index, route] of routes.entries()) samples[index].push(await sample(route));
  return samples.map(([, ...warm]) => ({
    chunk: median(warm.map(({ chunk }) => chunk)),
    request: median(warm.map(({ request }) => request)),
  }));
}
