import { availableParallelism } from 'node:os';
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { chromiumOptions } from './scripts/chromium.js';

/** Spread into each project. With `extends`, a project would inherit `maxWorkers` and ignore `--maxWorkers`. */
const timeouts = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000, interval: 25 } },
};

export default defineConfig({
  test: {
    // A test spends part of its time waiting on a browser or a timer. Vitest's default is one worker on two cores.
    maxWorkers: Math.min(availableParallelism() + 2, 12),
    projects: [
      {
        test: { ...timeouts, name: 'unit', include: ['src/**/*.test.ts'], exclude: ['**/*.dom.test.ts'] },
      },
      {
        test: {
          ...timeouts,
          name: 'dom',
          include: ['src/**/*.dom.test.ts'],
          browser: {
            enabled: true,
            headless: true,
            screenshotFailures: false,
            provider: playwright({ launchOptions: chromiumOptions() }),
            instances: [{ browser: 'chromium' }],
          },
        },
      },
      {
        test: {
          ...timeouts,
          name: 'e2e',
          include: ['test/**/*.test.ts'],
          globalSetup: 'test/support/build.ts',
        },
      },
    ],
  },
});
