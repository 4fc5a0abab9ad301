import minifyHtmlLiterals from '@lit-labs/rollup-plugin-minify-html-literals';
import { build } from 'vite';
import { useChromium } from '../support/chromium.js';
import { partsOf } from './widget.js';

let built;

/** The files of a page that runs stage-page.ts, for `startSite`. */
export async function stagePages(): Promise<Record<string, string>> {
  built ??= build({
    configFile: false,
    logLevel: 'error',
    plugins: [minifyHtmlLiterals({ exclude: /node_modules/ })],
    resolve: { conditions: ['browser', 'production'] },
    build: {
      write: false,
      lib: { entry: { stage: `${import.meta.dirname}/stage-page.ts` }, formats: ['es'] },
    },
  });
  const [{ output }] = await built;
  return {
    ...Object.fromEntries(output.map((file) => [`/${file.fileName}`, file.code])),
    '/':
      '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">' +
      '<title>Stage</title><script type="module" src="/stage.js"></script>' +
      '<main><h1>Shop</h1><webmcp-chat></webmcp-chat></main>',
  };
}

/** `open` for the stage in Chromium, showing `state`. */
export function useStage() {
  const browser = useChromium();
  return async function open(state = {}, context = {}) {
    const { page, site } = await browser.open({ pages: await stagePages(), context });
    const show = (changes) => page.evaluate((given) => window.show(given), changes);
    await show(state);
    return { page, site, show, part: partsOf(page), sent: () => page.evaluate(() => window.sent) };
  };
}
