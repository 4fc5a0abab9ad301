import type { JsonObject } from '../../agent/conversation.js';
import type { Execution, Tool } from '../../agent/tool.js';
import { messageOf } from '../../shared/values.js';
import type { Entry } from './describe.js';
import { windowOf } from './dialect.js';
import type { Discovery } from './discovery.js';
import { executeOnce } from './execute-once.js';
import { watchForm, type Submission } from './form-watch.js';
import { ancestry, documentOf } from './frames.js';
import { readResult } from './result.js';
import type { Settling } from './settling.js';

interface Page {
  discovery: Discovery;
  settling: Settling;
  unsentForms: Set<string>;
  route(): Promise<string>;
}

/** Runs a tool once, and notes what it did to the page. */
export async function execute(
  page: Page,
  tool: Tool,
  input: JsonObject,
  signal: AbortSignal,
): Promise<Execution> {
  const routeBefore = await page.route();
  const entry = page.discovery.listing.entries.get(tool.key);
  if (entry?.tool.version !== tool.version || signal.aborted) return { type: 'unavailable' };
  const ended = new AbortController();
  const submission = entry.form
    ? watchForm(entry.form, ended.signal, () => page.unsentForms.delete(tool.key))
    : {};
  if (tool.form === 'manual') page.unsentForms.add(tool.key);

  const execution = await run(page.discovery, entry, input, signal, submission);
  ended.abort();
  page.unsentForms.delete(tool.key);
  page.settling.notice('call');
  if ((await page.route()) !== routeBefore) page.settling.notice('route');
  return execution;
}

async function run(
  discovery: Discovery,
  entry: Entry,
  input: JsonObject,
  signal: AbortSignal,
  submission: Submission,
): Promise<Execution> {
  const view = windowOf(entry.handle);
  const source = documentOf(view);
  try {
    const running = executeOnce(document.modelContext!, entry.handle, input, signal);
    const result = await Promise.race([running, submission.leaving ?? running]);
    if (result !== null)
      return readResult(typeof result === 'string' ? result : String(JSON.stringify(result)));
  } catch (error) {
    const message = messageOf(error);
    // A page's ordinary `preventDefault()` or `reset()` fails the call, though the form may well have been sent.
    if (entry.form ? submission.method : /preventDefault|form reset/.test(message))
      return { type: 'lost', cause: 'The form may have been sent, but the page gave no result.' };
    // A field that enables another changes the tool's definition, which ends the call.
    if (entry.tool.form === 'manual' && entry.form?.isConnected && /definition was updated/.test(message))
      return {
        type: 'threw',
        message: 'The form changed as it was filled in. It waits on the page for the visitor to submit it.',
      };
    // Older runtimes reject a call whose tool unregistered itself, though it ran. It may be back by now.
    const isDoubtful = entry.tool.hintsDropped && !entry.form && !/invocation failed/i.test(message);
    const isGone = documentOf(view) !== source || !(await discovery.list()).includes(entry.tool);
    return isDoubtful || isGone ? { type: 'lost' } : { type: 'threw', message };
  }
  if (submission.method?.toLowerCase() === 'dialog') return readResult('{"submitted":true}');
  const { target, shown } = submission.method ? submission : { target: view, shown: source };
  if (target && ancestry().includes(target)) return { type: 'navigating' };
  return import('./page-result.js').then(
    ({ readFrameResult }) => readFrameResult(target, shown, signal),
    () => ({ type: 'lost' }),
  );
}
