import { readdirSync } from 'node:fs';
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

/** A plain `npm test` runs every test in src/, and one file from each folder of test/. `.ci/run` runs them all. */
const MAIN_TESTS = {
  bench: 'judge',
  builtin: 'navigate',
  conformance: 'one-document',
  demo: 'assistant',
  element: 'element',
  frames: 'cross-origin',
  history: 'navigation',
  inspector: 'inspector',
  'local-model': 'endpoint',
  loop: 'consent',
  markdown: 'images',
  package: 'imports',
  protocols: 'browser',
  providers: 'element',
  relay: 'cli',
  search: 'search-site',
  'server-tools': 'widget',
  support: 'engines',
  ui: 'panel',
};

/** Throws if a folder has tests and none is named above, so that a new or renamed file cannot leave an area out. */
function otherTests() {
  const root = new URL('test/', import.meta.url);
  const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name: folder }) => {
    const files = readdirSync(new URL(folder, root)).filter((file) => file.endsWith('.test.ts'));
    const main = `${MAIN_TESTS[folder as keyof typeof MAIN_TESTS]}.test.ts`;
    if (files.length && !files.includes(main)) throw new Error(`MAIN_TESTS names no file of test/${folder}.`);
    return files.filter((file) => file !== main).map((file) => `test/${folder}/${file}`);
  });
}

export default defineConfig(({ mode }) => {
  /** `npm test` uses the mode `quick`, which limits the browsers unless `WEBMCP_BROWSERS` names them. */
  const endToEnd = (quickBrowsers: string) => ({
    ...timeouts,
    globalSetup: 'test/support/build.ts',
    env: { WEBMCP_BROWSERS: process.env.WEBMCP_BROWSERS || (mode === 'quick' ? quickBrowsers : '') },
  });

  const isQuick = mode === 'quick' && !process.env.WEBMCP_BROWSERS;
  const exclude = [...configDefaults.exclude, ...(isQuick ? otherTests() : [])];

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
