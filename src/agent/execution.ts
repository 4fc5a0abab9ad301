import { isObject, parseJson } from '../shared/values.js';
import type { CallState, Outcome, ToolCall } from './conversation.js';
import { doubtful, errorOutcome, invalidArguments } from './outcomes.js';
import type { Run } from './run.js';
import { numberSetting } from './settings.js';
import type { Execution } from './source.js';
import type { Tool } from './tool.js';
import { messageOf } from '../shared/values.js';

const CLOCK_TICK = 250;

/** Runs a call that is on record as running, under its own controller, until it has a result. */
export async function executeCall(
  run: Run,
  call: ToolCall,
  tool: Tool,
  execute: (signal: AbortSignal, setDraft: (isDraft: boolean) => void) => Promise<Execution>,
  set: (next: CallState) => void,
): Promise<void> {
  const controller = new AbortController();
  run.controllers.set(call.id, controller);

  // The clock counts ticks, so it stands still while the visitor is asked, even in a blocking `confirm`.
  const timeout = numberSetting(run.settings(), 'toolTimeout');
  const tick = Math.min(CLOCK_TICK, timeout);
  let spent = 0;
  const clock = setInterval(() => {
    if (run.signal.aborted) return clearInterval(clock);
    if (run.page.waitsForVisitor?.(tool) || (spent += tick) < timeout) return;
    const error = `${call.name} gave no result within ${timeout} ms.`;
    set((tool.readOnly ? errorOutcome : doubtful)('timeout', error));
    controller.abort(new DOMException(error, 'TimeoutError'));
  }, tick);

  // Whoever aborts has settled the call already, and a tool may ignore its signal.
  const aborted = new Promise<undefined>((resolve) => {
    controller.signal.addEventListener('abort', () => resolve(undefined));
  });
  const setDraft = (draft: boolean) => {
    if (!run.signal.aborted) set({ state: 'running', ...(draft && { draft }) });
  };
  try {
    const execution = await Promise.race([
      execute(controller.signal, setDraft).catch((error: unknown): Execution => ({
        type: 'threw',
        message: messageOf(error),
      })),
      aborted,
    ]);
    if (execution?.type === 'navigating') {
      set({ state: 'running', navigating: true });
      await aborted;
    } else if (execution) {
      // A finished call's signal must stay quiet, whatever a listener to its result does next.
      run.controllers.delete(call.id);
      set(outcomeOf(call, execution));
    }
  } finally {
    clearInterval(clock);
    run.controllers.delete(call.id);
  }
}

export function outcomeOf({ name, tool }: Pick<ToolCall, 'name' | 'tool'>, execution: Execution): Outcome {
  if (execution.type === 'result') {
    const { type: _type, withPage: _withPage, text, failed, ...rest } = execution;
    const report = failed && parseJson(text);
    const isDeclined = isObject(report) && report.code === 'denied';
    return { ...rest, state: isDeclined ? 'denied' : failed ? 'failed' : 'done', result: text };
  }
  if (execution.type === 'threw')
    return errorOutcome('execution_failed', `${name} failed: ${execution.message}`);
  if (execution.type === 'unavailable') return unavailable(name, execution.cause);
  if (execution.type === 'invalid') return invalidArguments(execution.issues);
  const cause =
    (execution.type === 'lost' && execution.cause) || `${name} or its frame went away during the call.`;
  return tool?.readOnly ? errorOutcome('tool_unavailable', cause) : doubtful('outcome_unknown', cause);
}

export const unavailable = (name: string, cause?: string): Outcome =>
  errorOutcome(
    'tool_unavailable',
    cause
      ? `${name} did not run. ${cause}`
      : `${name} is gone from this page or was replaced, and did not run.`,
  );
