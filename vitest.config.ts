import { availableParallelism } from 'node:os';
import { playwright } from '@vitest/browser-playwright';
import { configDefaults, defineConfig } from 'vitest/config';
import { chromiumOptions } from './scripts/chromium.js';

/** Spread into each project. With `extends`, a project would inherit `maxWorkers` and ignore `--maxWorkers`. */
const timeouts = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000, interval: 25 } },
};

/** Where native WebMCP and the polyfill can differ: the API itself, results, forms, and one whole visit. */
const RUNTIME_TESTS = [
  'test/conformance/**/*.test.ts',
  'test/loop/results.test.ts',
  'test/frames/forms.test.ts',
  'test/demo/assistant.test.ts',
];

/** Left out of a plain `npm test`, to keep it short. `.ci/run` and `npx vitest run PATH` run them. */
const SLOW_TESTS = [
  'test/{bench,local-model,search}/**',
  'test/**/{bfcache,forms,reloads}.test.ts',
  'test/conformance/{frames,polyfill-guards}.test.ts',
  'test/demo/by-hand.test.ts',
  'test/relay/{fair-use,redis,runtimes,small-heap}.test.ts',
  'test/server-tools/{mcp,recipes}.test.ts',
  'test/ui/{accessibility,attachments,files,replies}.test.ts',
];

export default defineConfig(({ mode }) => {
  /** `npm test` uses the mode `quick`, which limits the browsers unless `WEBMCP_BROWSERS` names them. */
  const endToEnd = (quickBrowsers: string) => ({
    ...timeouts,
    globalSetup: 'test/support/build.ts',
    env: { WEBMCP_BROWSERS: process.env.WEBMCP_BROWSERS || (mode === 'quick' ? quickBrowsers : '') },
  });

  const isQuick = mode === 'quick' && !process.env.WEBMCP_BROWSERS;
  const exclude = [...configDefaults.exclude, ...(isQuick ? SLOW_TESTS : [])];

  return {
    test: {
      // A test spends part of its time waiting on a browser or a timer. Vitest's default is one worker on two cores.
      maxWorkers: Math.min(availableParallelism() + 2, 12),
      projects: [
        { test: { ...timeouts, name: 'unit', include: ['src/**/*.test.ts'], exclude: ['**/*.dom.test.ts'] } },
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
            ...endToEnd('chromium'),
            name: 'e2e',
            include: ['test/**/*.test.ts'],
            exclude: [...exclude, ...RUNTIME_TESTS],
          },
        },
        {
          test: {
            ...endToEnd('chromium-native,chromium'),
            name: 'runtimes',
            include: RUNTIME_TESTS,
            exclude,
          },
        },
      ],
    },
  };
});
