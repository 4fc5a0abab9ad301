import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';
import { afterAll, afterEach } from 'vitest';
import { chromiumOptions } from '../../scripts/chromium.js';
import { isWanted, type EngineName } from './engines-wanted.js';
import { launchWebKit } from './engines-webkit.js';

export interface EnginePage {
  /** Resolves after the `load` event. */
  goto(url: string): Promise<unknown>;
  /** Runs `script` in the top document. Its arguments and result travel as JSON; it can close over nothing. */
  evaluate<Args extends unknown[], T>(script: (...args: Args) => T, ...args: Args): Promise<Awaited<T>>;
  /** WebKit goes no narrower than about 450, and resizes a moment later. */
  setViewport(width: number, height: number): Promise<void>;
  /** The viewport as a PNG. */
  screenshot(): Promise<Uint8Array>;
  close(): Promise<void>;
}

export interface EngineBrowser {
  /** Pages may share cookies and storage, so a test that needs them empty starts a site of its own. */
  newPage(): Promise<EnginePage>;
  close(): Promise<void>;
}

export interface Engine {
  name: EngineName;
  /** Whether the browser has a `document.modelContext` of its own. */
  native: boolean;
  launch(): Promise<EngineBrowser>;
}

/** What each browser's driver supplies. `run` awaits a JavaScript expression that gives a string. */
export interface Driver {
  newPage(): Promise<Omit<EnginePage, 'evaluate'> & { run(expression: string): Promise<unknown> }>;
  close(): Promise<void>;
}

async function launchChromium(options: object): Promise<Driver> {
  const browser = await chromium.launch(options);
  return {
    close: () => browser.close(),
    async newPage() {
      const page = await browser.newPage();
      return {
        goto: (url) => page.goto(url),
        run: (expression) => page.evaluate(expression),
        setViewport: (width, height) => page.setViewportSize({ width, height }),
        screenshot: () => page.screenshot(),
        close: () => page.close(),
      };
    },
  };
}

async function launchFirefox(): Promise<Driver> {
  const { default: puppeteer } = await import('puppeteer-core');
  const executablePath = findCommand('firefox-esr', 'firefox');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 60_000 });
  return {
    close: () => browser.close(),
    async newPage() {
      const page = await browser.newPage();
      return {
        goto: (url) => page.goto(url),
        run: (expression) => page.evaluate(expression),
        setViewport: (width, height) => page.setViewport({ width, height }),
        screenshot: () => page.screenshot(),
        close: () => page.close(),
      };
    },
  };
}

function findCommand(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not installed. Run .ci/install-programs.`);
  return found;
}

/** Drivers differ in how they carry values and errors, so both travel as one JSON string. */
const toExpression = (script: Function, args: unknown[]) =>
  `(async () => (${script.toString()})(...JSON.parse(${JSON.stringify(JSON.stringify(args))})))().then(` +
  `(value) => JSON.stringify({ value }), (error) => JSON.stringify({ error: error + '\\n' + error?.stack }))`;

const engine = (name: EngineName, native: boolean, launch: () => Promise<Driver>): Engine => ({
  name,
  native,
  async launch() {
    const driver = await launch();
    return {
      close: () => driver.close(),
      async newPage() {
        const page = await driver.newPage();
        return {
          ...page,
          async evaluate(script, ...args) {
            const { value, error } = JSON.parse((await page.run(toExpression(script, args))) as string);
            if (error) throw new Error(`In ${name}: ${error}`);
            return value;
          },
        };
      },
    };
  },
});

const ALL = [
  engine('chromium-native', true, () => launchChromium(chromiumOptions({ native: true }))),
  engine('chromium', false, () => launchChromium(chromiumOptions())),
  engine('firefox', false, launchFirefox),
  engine('webkit', false, () => launchWebKit(findCommand('xvfb-run'), findCommand('WebKitWebDriver'))),
];

export const ENGINES = ALL.filter(({ name }) => isWanted(name));

const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const oldChromium = join(cache, 'webmcp-chat/chromium-150/usr/lib/chromium/chromium');

/** Chromium 150 with its older WebMCP, if `.ci/install-programs` has unpacked it. */
export const OLDER_ENGINES =
  isWanted('chromium-150') && existsSync(oldChromium)
    ? [
        engine('chromium-150', true, () =>
          launchChromium({ ...chromiumOptions({ native: true }), executablePath: oldChromium }),
        ),
      ]
    : [];

/**
 * For `describe.each(ENGINES)('$name', (engine) => { const open = useEngine(engine); … })`. The browser is
 * launched on first use, and the pages that a test opens are closed after it.
 */
export function useEngine(chosen: Engine) {
  let launched: Promise<EngineBrowser> | undefined;
  const pages: EnginePage[] = [];
  afterEach(async () => {
    for (const page of pages.splice(0)) await page.close();
  });
  afterAll(async () => (await launched)?.close());

  return async function open(url: string) {
    const page = await (await (launched ??= chosen.launch())).newPage();
    pages.push(page);
    await page.goto(url);
    return page;
  };
}
