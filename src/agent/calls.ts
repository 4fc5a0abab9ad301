import { prepareBatch } from './batch.js';
import { isOpenHere, isSettled, type CallDetails, type CallState, type ToolCall } from './conversation.js';
import { executeCall, outcomeOf, unavailable } from './execution.js';
import { errorOutcome } from './outcomes.js';
import { skipped } from './preparation.js';
import type { Run } from './run.js';
import type { Execution, Toolbox } from './source.js';
import { listTools } from './toolbox.js';
import { changeCalls, lastCalls } from './transitions.js';

/** Gives the next open call its result, together with its read-only neighbours if it is read-only. */
export async function runCalls(run: Run): Promise<void> {
  const first = lastCalls(run.conversation()).find(isOpenHere);
  if (run.signal.aborted || !first) return;
  if (first.state === 'running') return set(run, first, outcomeOf(first, await resultOnArrival(run, first)));

  const toolbox = await listTools(run, first.tool?.key);
  run.signal.throwIfAborted();
  const ready = await prepareNext(run, toolbox);
  if (ready.length) await Promise.all(ready.map((call) => runCall(run, call, toolbox)));
  else await run.until(() => currentState(run, first)?.state !== 'awaiting-approval');
}

const currentState = (run: Run, { id }: ToolCall) =>
  lastCalls(run.conversation()).find((call) => call.id === id);

/** Judges the calls that could run together, one after another, and gives those before the first that must ask. */
async function prepareNext(run: Run, toolbox: Toolbox): Promise<ToolCall[]> {
  const open = lastCalls(run.conversation()).filter(isOpenHere);
  const firstAlone = open.findIndex(({ name }) => {
    const tool = toolbox.tools.get(name);
    return !tool?.readOnly || !!tool.page || !!tool.navigates;
  });
  const ready: ToolCall[] = [];
  for (const call of firstAlone < 0 ? open : open.slice(0, firstAlone || 1)) {
    if (call.state === 'queued' && !call.approved) {
      const states = await prepareBatch(run, call, toolbox);
      run.update((conversation) => changeCalls(conversation, ({ id }) => states.get(id)));
    }
    if (currentState(run, call)?.state === 'awaiting-approval') break;
    ready.push(call);
  }
  return ready;
}

/** Only a link or a form that navigated is still running when a page takes over. */
async function resultOnArrival(run: Run, call: ToolCall): Promise<Execution> {
  const ofForm = call.openedLink ? undefined : await run.page.pageResult?.();
  if (!call.openedLink && !(ofForm?.type === 'result' && ofForm.withPage)) return ofForm ?? { type: 'lost' };
  const toolbox = await listTools(run);
  if (ofForm) return withPage(run, toolbox, ofForm);
  const tool = toolbox.tools.get(call.name);
  // The new page may not have the tool, which says nothing against the link.
  const execution: Execution = tool?.navigates
    ? await toolbox.sourceOf(tool).execute(tool, call.input!, run.signal)
    : { type: 'result', text: 'Opened.', failed: false, withPage: true };
  return withPage(run, toolbox, execution);
}

const withPage = async (run: Run, toolbox: Toolbox, execution: Execution) =>
  execution.type === 'result' && execution.withPage
    ? (await import('./page-view.js')).addPage(run, toolbox, execution)
    : execution;

function set(run: Run, { id }: ToolCall, next: CallState & Partial<CallDetails>) {
  run.update((conversation) => changeCalls(conversation, (call) => call.id === id && next));
}

async function runCall(run: Run, start: ToolCall, toolbox: Toolbox): Promise<void> {
  const current = () => currentState(run, start) ?? start;
  const call = current();
  if (isSettled(call)) return;
  const tool = toolbox.tools.get(call.name);
  if (!tool || tool.version !== call.tool?.version) {
    // Without `input`, the visitor agreed only to change page, and the call itself is still to be judged.
    return set(run, call, call.input ? unavailable(call.name) : { state: 'queued', approved: false });
  }
  // A call of a batch was allowed before the earlier ones had run.
  const skip = skipped(run, call, tool);
  if (skip) return set(run, call, skip);
  if (tool.page) return openPage(run, call, tool.page);

  set(run, call, { state: 'running', ...(tool.navigates && { navigating: true, openedLink: true }) });
  if (tool.navigates) expectPageLoad(run);
  const saveError = tool.readOnly && !tool.navigates ? undefined : await run.saved();
  run.signal.throwIfAborted();
  if (saveError) {
    // With no record that it started, the call could be run again after a reload.
    set(run, call, errorOutcome('cancelled', `${saveError.message} Nothing was changed.`));
    throw saveError;
  }
  if (isSettled(current())) return;
  const source = toolbox.sourceOf(tool);
  const execute = async (signal: AbortSignal, setDraft: (isDraft: boolean) => void) => {
    const running = tool.navigates
      ? source.depart!(tool, call.input!, !!call.approved, signal)
      : source.execute(tool, call.input!, signal, setDraft, {
          id: call.id,
          conversationId: run.conversation().id,
        });
    return withPage(run, toolbox, await running);
  };
  await executeCall(run, current(), tool, execute, (next) => set(run, call, next));
}

/** This page load is progress, and does not count towards a reload loop. */
function expectPageLoad(run: Run) {
  run.update((conversation) => ({ ...conversation, turn: { ...conversation.turn!, reloads: 0 } }));
}

/** Goes to the page that has the call's tool. The call stays queued, and is judged by the tool that is there. */
async function openPage(run: Run, call: ToolCall, url: string) {
  set(run, call, { state: 'queued', approved: false, openedPage: true });
  expectPageLoad(run);
  await run.saved();
  run.signal.throwIfAborted();
  await run.page.open?.(url);
}
