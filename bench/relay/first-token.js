// The time from sending a request to its first word, on an idle server.
import { median } from '../median.js';
import { openStream, startRoute } from './stream.js';

const SAMPLES = 200;

/** Gives the milliseconds that each route adds to asking the provider directly. They take turns. */
export async function measureFirstToken(routes) {
  const direct = await startRoute(({ baseURL }) => ({ url: baseURL, close() {} }));
  const all = [direct, ...routes];
  const times = all.map(() => []);
  for (let sample = 0; sample < SAMPLES; sample++) {
    for (const [index, route] of all.entries()) {
      const sentAt = performance.now();
      const stream = await openStream(route);
      times[index].push(performance.now() - sentAt);
      await stream.end();
    }
  }
  await direct.close();
  const [base, ...medians] = times.map(median);
  return medians.map((time) => time - base);
}
