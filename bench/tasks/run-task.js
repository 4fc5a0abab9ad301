import { judge } from './judge.js';
import { readShop, storageFor } from './shop-state.js';
import { converse, readChat } from './visitor.js';

/** The build's own relay, which also counts requests and tokens, and passes on no request over the limit. */
function countingRelay(build, relayOptions, maxRequests) {
  const usage = { requests: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  const relay = build.createChatHandler({
    instructions: build.instructions,
    ...relayOptions,
    onUsage(report) {
      for (const kind of ['inputTokens', 'cachedTokens', 'outputTokens']) usage[kind] += report[kind];
    },
  });
  const counted = { usage, isOverLimit: false, handler };
  async function handler(request, context) {
    if (request.method !== 'POST') return relay(request, context);
    counted.isOverLimit = usage.requests === maxRequests;
    if (counted.isOverLimit) return new Response('The task has reached its step limit.', { status: 400 });
    usage.requests++;
    return relay(request, context);
  }
  return counted;
}

/** Runs one task on a shop, a relay and a browser profile of its own, and judges it. */
export async function runTask(task, { browser, build, relayOptions, timeLimit, stepLimit }) {
  const relay = countingRelay(build, relayOptions, stepLimit);
  const demo = await build.startDemo({ handler: relay.handler });
  let context;
  try {
    context = await browser.newContext({ storageState: storageFor(demo.origins.shop, task.given) });
    const page = await context.newPage();
    await page.goto(demo.origins.shop + task.page);

    const start = performance.now();
    const elapsed = () => (performance.now() - start) / 1000;
    const visit = await converse(page, task, () => {
      if (relay.isOverLimit) return 'the step limit';
      return elapsed() > timeLimit ? 'the time limit' : undefined;
    });
    const seconds = Math.round(elapsed() * 10) / 10;

    const outcome = { ...visit, ...(await readChat(page)), ...(await readShop(page, task.given)) };
    // Leaving ends a request that is still running, and the relay then reports its tokens.
    await page.close();
    return { ...judge(task, outcome), seconds, ...relay.usage, ...outcome };
  } finally {
    await context?.close();
    await demo.close();
  }
}
