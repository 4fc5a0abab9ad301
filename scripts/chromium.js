import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const APPS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The path of an installed Chrome or Chromium, if there is one. `CHROME_PATH` overrides the search. */
export function findChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => COMMANDS.map((name) => join(dir, name)));
  return process.env.CHROME_PATH ?? [...onPath, ...APPS].find((path) => existsSync(path));
}

/** Even headless, each new window renders its address bar's popups, which doubles the cost of a short test. */
const UNSEEN = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup';

/** Each context starts a spare renderer that a test seldom uses. Benchmarks keep it, as a visitor's browser does. */
const DISABLED = process.env.VITEST ? `${UNSEEN},SpareRendererForSitePerProcess` : UNSEEN;

/** Playwright launch options. Without an installed browser, Playwright uses the one that it downloaded. */
export function chromiumOptions({ native = false } = {}) {
  return {
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      // Chromium reads only the last `--disable-features`.
      ...(native
        ? ['--enable-features=WebMCP', `--disable-features=${DISABLED}`]
        : [`--disable-features=WebMCP,${DISABLED}`]),
    ],
  };
}
