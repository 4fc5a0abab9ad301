import { isSettled, type CallDetails, type CallState, type ToolCall } from './conversation.js';
import { executeCall, outcomeOf, unavailable } from './execution.js';
import { errorOutcome } from './outcomes.js';
import { prepareCall } from './preparation.js';
import type { Run } from './run.js';
import type { Toolbox } from './source.js';
import { listTools } from './toolbox.js';
import { changeCalls, lastCalls } from './transitions.js';

/** Gives the next open call its result, together with its read-only neighbours if it is read-only. */
export async function runCalls(run: Run): Promise<void> {
  const openCalls = () => lastCalls(run.conversation()).filter((call) => !isSettled(call));
  const [first] = openCalls();
  if (run.signal.aborted || !first) return;
  // Only a form that navigated is still running when a page takes over.
  if (first.state === 'running')
    return set(run, first, outcomeOf(first, (await run.page.pageResult?.()) ?? { type: 'lost' }));

  const toolbox = await listTools(run, first.tool?.key);
  run.signal.throwIfAborted();
  const open = openCalls();
  const firstAlone = open.findIndex(({ name }) => {
    const tool = toolbox.tools.get(name);
    return !tool?.readOnly || !!tool.page;
  });
  const batch = firstAlone < 0 ? open : open.slice(0, firstAlone || 1);
  await Promise.all(batch.map((call) => runCall(run, call, toolbox)));
}

function set(run: Run, { id }: ToolCall, next: CallState & Partial<CallDetails>) {
  run.update((conversation) => changeCalls(conversation, (call) => call.id === id && next));
}

async function runCall(run: Run, start: ToolCall, listed: Toolbox): Promise<void> {
  const current = () => lastCalls(run.conversation()).find(({ id }) => id === start.id) ?? start;
  let toolbox = listed;
  if (start.state === 'queued' && !start.approved) set(run, start, await prepareCall(run, start, toolbox));

  if (current().state === 'awaiting-approval') {
    await run.until(() => current().state !== 'awaiting-approval');
    if (isSettled(current())) return;
    toolbox = await listTools(run, current().tool?.key);
  }
  const call = current();
  if (isSettled(call)) return;
  const tool = toolbox.tools.get(call.name);
  if (!tool || tool.version !== call.tool?.version) {
    // Without `input`, the visitor agreed only to change page, and the call itself is still to be judged.
    return set(run, call, call.input ? unavailable(call.name) : { state: 'queued', approved: false });
  }
  if (tool.page) return openPage(run, call, tool.page);

  set(run, call, { state: 'running' });
  const saveError = tool.readOnly ? undefined : await run.saved();
  run.signal.throwIfAborted();
  if (saveError) {
    // With no record that it started, the call could be run again after a reload.
    set(run, call, errorOutcome('cancelled', `${saveError.message} Nothing was changed.`));
    throw saveError;
  }
  if (isSettled(current())) return;
  await executeCall(run, current(), tool, toolbox.sourceOf(tool), (next) => set(run, call, next));
}

/** Goes to the page that has the call's tool. The call stays queued, and is judged by the tool that is there. */
async function openPage(run: Run, call: ToolCall, url: string) {
  set(run, call, { state: 'queued', approved: false, openedPage: true });
  // This page load is progress, and does not count towards a reload loop.
  run.update((conversation) => ({ ...conversation, turn: { ...conversation.turn!, reloads: 0 } }));
  await run.saved();
  run.signal.throwIfAborted();
  await run.page.open?.(url);
}
