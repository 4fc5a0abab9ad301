import { expect, onTestFinished, test, vi } from 'vitest';
import { WaitLimit } from './within.js';

test('each wait gets the whole limit, and no timer outlasts `stop`', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const limit = new WaitLimit(100);
  expect(await limit.wait(Promise.resolve('soon'))).toBe('soon');
  await vi.advanceTimersByTimeAsync(60);

  const gaveUp = vi.fn();
  void limit.wait(new Promise(() => {})).then(gaveUp);
  await vi.advanceTimersByTimeAsync(99);
  expect(gaveUp).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(gaveUp).toHaveBeenCalledWith(undefined);

  const stopped = limit.wait(new Promise(() => {}));
  limit.stop();
  expect([await stopped, vi.getTimerCount()]).toEqual([undefined, 0]);
});
