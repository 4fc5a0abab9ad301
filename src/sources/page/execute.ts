import type { JsonObject } from '../../agent/conversation.js';
import type { Execution } from '../../agent/source.js';
import { messageOf } from '../../shared/values.js';
import type { Entry } from './describe.js';
import { windowOf } from './dialect.js';
import type { Discovery } from './discovery.js';
import { executeOnce } from './execute-once.js';
import { watchForm, type Submission } from './form-watch.js';
import { ancestry, documentOf } from './frames.js';
import { readValue } from './read-value.js';
import { readResult } from './result.js';
import { whenReturned } from './returned-values.js';
import { runtime } from './runtime.js';

interface Call {
  entry: Entry;
  input: JsonObject;
  signal: AbortSignal;
  onSubmit: () => void;
}

/** Runs a tool once, and says what came of it. */
export async function execute(
  discovery: Discovery,
  { entry, input, signal, onSubmit }: Call,
): Promise<Execution> {
  const ended = new AbortController();
  const watching = AbortSignal.any([signal, ended.signal]);
  const submission = entry.form ? watchForm(entry.form, watching, onSubmit) : {};
  const view = windowOf(entry.handle);
  const shown = documentOf(view);
  try {
    const returned =
      view === window && !entry.form ? whenReturned(entry.tool.name, input, watching) : undefined;
    const running = executeOnce(runtime()!, entry.handle, input, signal);
    const result = await Promise.race([returned ?? running, running, submission.leaving ?? running]);
    if (result === null)
      return await afterNavigation(entry, submission.method ? submission : { target: view, shown }, signal);
    if (returned && typeof result === 'object' && 'value' in result) return await readValue(result.value);
    const text = typeof result === 'string' ? result : String(JSON.stringify(result));
    return text === '{}' && !entry.tool.readOnly ? EMPTY_OBJECT : await readResult(text);
  } catch (error) {
    const message = messageOf(error);
    const isGone = async () => documentOf(view) !== shown || !(await discovery.list()).includes(entry.tool);
    return (
      explain(entry, submission, error) ?? ((await isGone()) ? { type: 'lost' } : { type: 'threw', message })
    );
  } finally {
    ended.abort();
  }
}

const EMPTY_OBJECT: Execution = {
  type: 'lost',
  cause: 'The tool returned {}, which is also how a returned Error or a failed Response arrives.',
};

/** What a runtime's rejection says of whether the tool ran, if it says anything. */
function explain({ tool, form }: Entry, submission: Submission, error: unknown): Execution | undefined {
  const message = messageOf(error);
  if (error instanceof DOMException && error.name === 'NotFoundError' && !submission.method)
    return { type: 'unavailable' };
  // A page's ordinary `preventDefault()` or `reset()` fails the call, though the form may well have been sent.
  if (form ? submission.method : /preventDefault|form reset/.test(message))
    return { type: 'lost', cause: 'The form may have been sent, but the page gave no result.' };
  // A field that enables another changes the tool's definition, which ends the call.
  if (tool.form === 'manual' && form?.isConnected && /definition was updated/.test(message)) {
    return {
      type: 'threw',
      message: 'The form changed as it was filled in. It waits on the page for the visitor to submit it.',
    };
  }
  // A form that gets here was not submitted, and its error may quote an argument.
  if (!form && /serialize/i.test(message))
    return { type: 'lost', cause: 'The tool ran, but its result is not JSON.' };
  // Older runtimes reject a call whose tool unregistered itself, though it ran. It may be back by now.
  return tool.hintsDropped && !form && !/invocation failed/i.test(message) ? { type: 'lost' } : undefined;
}

/** A runtime resolves to `null` for a form that navigates, and for a text that it could not encode. */
async function afterNavigation(
  { handle, form }: Entry,
  { method, target, shown }: Submission,
  signal: AbortSignal,
): Promise<Execution> {
  const mayBeForm = form || (!handle.annotations && !shown && !ancestry().includes(target!));
  if (!mayBeForm) return { type: 'lost', cause: 'The tool ran, but its result did not arrive.' };
  if (method?.toLowerCase() === 'dialog') return readResult('{"submitted":true}');
  if (target && ancestry().includes(target)) return { type: 'navigating' };
  return import('./page-result.js').then(
    ({ readFrameResult }) => readFrameResult(target, shown, signal),
    () => ({ type: 'lost' }),
  );
}
