/** Milliseconds of work before the page gets the thread back. */
const SLICE = 10;

/** Timers are slowed in a background tab, and messages are not. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/** Calls `step` until it returns false, in slices that are short enough to keep the page responsive. */
export async function paced(step: () => boolean, stepsPerCheck = 16): Promise<void> {
  for (;;) {
    const end = performance.now() + SLICE;
    do for (let count = 0; count < stepsPerCheck; count++) if (!step()) return;
    while (performance.now() < end);
    await nextTask();
  }
}
