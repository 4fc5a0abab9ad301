import type { Execution } from '../../agent/source.js';
import { parseJson, sleep } from '../../shared/values.js';
import { documentOf } from './frames.js';
import { jsonLdOf } from './marks.js';
import { loadOf } from './page-load.js';
import { readResult } from './result.js';

const FILL_TIMEOUT = 2000;
const POLL_INTERVAL = 50;

const readJsonLd = (page: Document) =>
  jsonLdOf(page)
    .map(({ element }) => parseJson(element.textContent))
    .filter((block) => !!block && Object.keys(block).length);

/** Why a page cannot be taken for the form's answer. */
function doubtAbout(page: Document) {
  const { status, isReloadOrBack } = loadOf(page);
  if (isReloadOrBack) return 'the visitor reloaded or went back before its answer was read';
  return status >= 400 ? `the site answered with HTTP ${status}` : undefined;
}

/** The result of a form that navigated: the JSON-LD of the page that it led to, which a script may fill in. */
export async function readPageResult(page: Document | undefined): Promise<Execution> {
  if (!page) return readResult(JSON.stringify({ submitted: true }));
  const doubt = doubtAbout(page);
  if (doubt) return { type: 'lost', cause: `The form was sent, but ${doubt}.` };
  // A site's own blocks, such as breadcrumbs, are there from the start. So wait for empty ones, and for calm.
  let previous = '';
  let calm = 0;
  for (let waited = 0; waited < FILL_TIMEOUT && calm < 6; waited += POLL_INTERVAL) {
    const blocks = readJsonLd(page);
    const isFilled = blocks.length >= Math.max(1, jsonLdOf(page).length);
    const text = JSON.stringify(blocks);
    calm = isFilled && page.readyState === 'complete' && text === previous ? calm + 1 : 0;
    previous = text;
    await sleep(POLL_INTERVAL);
  }
  const blocks = readJsonLd(page);
  const landing = { submitted: true, page: { title: page.title, path: page.location.pathname } };
  // A page's structured data can hold reviews and comments.
  const untrusted = blocks.length > 0;
  return {
    ...(await readResult(JSON.stringify(blocks.length > 1 ? blocks : (blocks[0] ?? landing)))),
    ...(untrusted ? { untrusted } : { withPage: true }),
  };
}

/** For a form that loads its answer into a frame, which showed `old`. The call's timeout bounds the wait. */
export async function readFrameResult(
  frame: Window | undefined,
  old: Document | undefined,
  signal: AbortSignal,
): Promise<Execution> {
  while (old && documentOf(frame) === old && !signal.aborted) await sleep(POLL_INTERVAL);
  return readPageResult(documentOf(frame));
}
