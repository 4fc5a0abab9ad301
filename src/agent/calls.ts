import { questionFor } from './consent.js';
import { isSettled, type CallDetails, type CallState, type ToolCall } from './conversation.js';
import { executeCall, outcomeOf, unavailable } from './execution.js';
import { callable, FINDER_KEY } from './offer.js';
import { errorOutcome, invalidArguments } from './outcomes.js';
import type { Run } from './run.js';
import { recordOf, type Tool } from './tool.js';
import { changeCalls, lastCalls } from './transitions.js';
import { parseArguments } from './validation/parse.js';
import { validate } from './validation/validate.js';

type Tools = Map<string, Tool>;
const MAX_NAMES_IN_ERROR = 50;

/** Gives the next open call its result, together with its read-only neighbours if it is read-only. */
export async function runCalls(run: Run): Promise<void> {
  const openCalls = () => lastCalls(run.conversation()).filter((call) => !isSettled(call));
  const [first] = openCalls();
  if (run.signal.aborted || !first) return;
  // Only a form that navigated is still running when a page takes over.
  if (first.state === 'running') return set(run, first, outcomeOf(first, await run.source.pageResult()));

  const tools = callable(run, await run.source.listSettled(run.signal, first.tool?.key));
  run.signal.throwIfAborted();
  const open = openCalls();
  const firstWrite = open.findIndex((call) => !tools.get(call.name)?.readOnly);
  const batch = firstWrite < 0 ? open : open.slice(0, firstWrite || 1);
  await Promise.all(batch.map((call) => runCall(run, call, tools)));
}

function set(run: Run, { id }: ToolCall, next: CallState & Partial<CallDetails>) {
  run.update((conversation) => changeCalls(conversation, (call) => call.id === id && next));
}

async function runCall(run: Run, start: ToolCall, listed: Tools): Promise<void> {
  const current = () => lastCalls(run.conversation()).find(({ id }) => id === start.id) ?? start;
  let tools = listed;
  if (start.state === 'queued' && !start.approved) set(run, start, await prepare(run, start, tools));

  if (current().state === 'awaiting-approval') {
    await run.until(() => current().state !== 'awaiting-approval');
    if (isSettled(current())) return;
    tools = callable(run, await run.source.listSettled(run.signal, current().tool?.key));
  }
  const call = current();
  if (isSettled(call)) return;
  const tool = tools.get(call.name);
  if (!tool || tool.version !== call.tool?.version) return set(run, call, unavailable(call.name));

  set(run, call, { state: 'running' });
  if (!tool.readOnly) await run.saved();
  run.signal.throwIfAborted();
  if (isSettled(current())) return;
  await executeCall(run, current(), tool, tools, (next) => set(run, call, next));
}

/** Finds the tool, checks the arguments, and decides whether the visitor must be asked. */
async function prepare(run: Run, call: ToolCall, tools: Tools): Promise<CallState & Partial<CallDetails>> {
  const tool = tools.get(call.name);
  if (!tool) {
    if (call.tool) return unavailable(call.name);
    const names = [...tools].sort(
      ([, a], [, b]) => Number(b.key === FINDER_KEY) - Number(a.key === FINDER_KEY),
    );
    const availableTools = names.slice(0, MAX_NAMES_IN_ERROR).map(([name]) => name);
    return errorOutcome('unknown_tool', `There is no tool named ${call.name}.`, { availableTools });
  }

  const written = parseArguments(call.arguments);
  if (written.issues.length) return invalidArguments(written.issues);
  const { input, issues } =
    (await run.source.validate?.(tool, written.input)) ?? validate(tool.inputSchema, written.input);
  if (issues.length) return { ...invalidArguments(issues), tool: recordOf(tool) };

  const question =
    tool.key !== FINDER_KEY &&
    questionFor(tool, input, run.conversation(), run.settings(), run.source.homeOrigins());
  const details = { tool: recordOf(tool), input };
  return question ? { state: 'awaiting-approval', ...question, ...details } : { state: 'queued', ...details };
}
