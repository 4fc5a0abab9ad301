/** Decides what becomes of a queued call: an error, a question for the visitor, or a run. */
import { askOnce, questionFor } from './consent.js';
import { isSettled, type CallDetails, type CallState, type Outcome, type ToolCall } from './conversation.js';
import { unavailable } from './execution.js';
import { errorOutcome, invalidArguments } from './outcomes.js';
import { questionOf } from './question.js';
import type { Run } from './run.js';
import type { Toolbox } from './source.js';
import { recordOf, type Tool } from './tool.js';
import { lastCalls } from './transitions.js';
import { parseArguments } from '../shared/validation/parse.js';
import { validate } from '../shared/validation/validate.js';

export type Prepared = CallState & Partial<CallDetails>;

const MAX_NAMES_IN_ERROR = 50;

export async function prepareCall(run: Run, call: ToolCall, toolbox: Toolbox): Promise<Prepared> {
  const tool = toolbox.tools.get(call.name);
  if (!tool) return call.tool ? unavailable(call.name) : unknownTool(call.name, toolbox);
  const skip = skipped(run, call, tool);
  const prepared =
    skip || (await (tool.page ? prepareVisit(run, call) : prepareRun(run, call, tool, toolbox)));
  return { tool: recordOf(tool), ...prepared };
}

function unknownTool(name: string, { tools }: Toolbox) {
  const ownFirst = [...tools].sort(([, a], [, b]) => Number(!!b.internal) - Number(!!a.internal));
  const availableTools = ownFirst.slice(0, MAX_NAMES_IN_ERROR).map(([known]) => known);
  return errorOutcome('unknown_tool', `There is no tool named ${name}.`, { availableTools });
}

/** The model wrote a reply's calls on the assumption that each would work. */
export function skipped(run: Run, call: ToolCall, tool: Tool): Outcome | undefined {
  if (tool.readOnly && !tool.navigates) return undefined;
  const reply = lastCalls(run.conversation());
  const earlier = reply.slice(
    0,
    reply.findIndex(({ id }) => id === call.id),
  );
  const cause = earlier.find((other) => (isSettled(other) && other.state !== 'done') || questionOf(other));
  if (!cause) return undefined;
  const why = cause.state === 'done' ? 'waits for an answer' : 'did not succeed';
  return errorOutcome('skipped', `${call.name} did not run, because ${cause.name} before it ${why}.`);
}

/** For a tool on another page. Its arguments and consent wait until the tool itself is there. */
async function prepareVisit(run: Run, call: ToolCall): Promise<Prepared> {
  if (call.openedPage) {
    return errorOutcome(
      'tool_unavailable',
      `The site does not offer ${call.name} at the moment, so it did not run.`,
    );
  }
  return (await run.page.hasTypedInput?.())
    ? { state: 'awaiting-approval', ...askOnce('typed-input', run.conversation()), input: undefined }
    : { state: 'queued', input: undefined };
}

async function prepareRun(run: Run, call: ToolCall, tool: Tool, toolbox: Toolbox): Promise<Prepared> {
  const written = parseArguments(call.arguments);
  if (written.issues.length) return invalidArguments(written.issues);
  const source = toolbox.sourceOf(tool);
  const checked = await source.validate?.(tool, written.input, run.conversation().messages, run.signal);
  const { input, issues } = checked ?? validate(tool.inputSchema, written.input);
  if (issues.length) return invalidArguments(issues);

  const replaces = tool.form === 'manual' && (await source.replacesTyping?.(tool, input));
  const question = questionFor(
    tool,
    input,
    run.conversation(),
    run.settings(),
    run.page.homeOrigins?.() ?? [],
    replaces ? 'replaces-input' : checked?.ask,
  );
  // A source asks about an input that may do more than the tool usually does, so the call counts as an action.
  if (question && checked?.ask)
    return { state: 'awaiting-approval', ...question, input, tool: { ...recordOf(tool), readOnly: false } };
  return question ? { state: 'awaiting-approval', ...question, input } : { state: 'queued', input };
}
