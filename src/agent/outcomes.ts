import {
  callsOf,
  isSettled,
  lastExchange,
  type ErrorCode,
  type Message,
  type Outcome,
  type ToolCall,
} from './conversation.js';
import type { Issue } from './tool.js';

const STATES: Partial<Record<ErrorCode, Outcome['state']>> = {
  denied: 'denied',
  cancelled: 'cancelled',
  skipped: 'cancelled',
};

/** An error of our own, as JSON that a model can act on. */
export const errorOutcome = (code: ErrorCode, error: string, details?: object): Outcome => ({
  state: STATES[code] ?? 'failed',
  code,
  result: JSON.stringify({ error, code, ...details }),
});

export const invalidArguments = (issues: Issue[]): Outcome =>
  errorOutcome('invalid_arguments', issues.map((issue) => issue.message).join(' '), { issues });

const MAY_HAVE_RUN =
  'It may or may not have taken effect. Do not repeat it: check with a read-only tool, or ask the visitor.';

/** For a write that started and gave no result. */
export const doubtful = (code: ErrorCode, cause: string): Outcome => ({
  ...errorOutcome(code, `${cause} ${MAY_HAVE_RUN}`),
  state: 'outcome-unknown',
});

/** The state as the visitor reads it, where a skipped call differs from one that they cancelled. */
export const statusOf = (call: ToolCall) =>
  isSettled(call) && call.code === 'skipped' ? call.code : call.state;

export const isDraft = (call: ToolCall): boolean => call.state === 'running' && !!call.draft;

/** For a call that was cut short. Only a write that had started leaves a doubt. */
export function interrupted(call: ToolCall, cause: string): Outcome {
  if (isDraft(call)) return errorOutcome('cancelled', `${cause} The form was not submitted.`);
  return call.state === 'running' && !call.tool?.readOnly
    ? doubtful('outcome_unknown', cause)
    : errorOutcome('cancelled', `${cause} Nothing was changed.`);
}

/** Whether the result holds the tool's own words, which means that the tool ran. */
export const toolAnswered = (call: ToolCall): boolean =>
  isSettled(call) && (!call.code || call.code === 'execution_failed');

export const mayHaveRun = (call: ToolCall): boolean => call.state === 'outcome-unknown' || toolAnswered(call);

/** A backend that is asked for another answer may repeat what it did, and no approval of ours would stop it. */
export const canRegenerate = (conversation: { messages: readonly Message[] }): boolean =>
  !lastExchange(conversation)
    .flatMap(callsOf)
    .some((call) => call.tool?.backend && mayHaveRun(call));

/** Whether something happened in these messages that an edit cannot take back. */
export const hasActed = (messages: readonly Message[]): boolean =>
  messages.some(({ author }) => author) ||
  messages.flatMap(callsOf).some((call) => !call.tool?.readOnly && mayHaveRun(call));
