import type { Conversation, Outcome, ToolCall } from './conversation.js';
import { doubtful, errorOutcome, interrupted, isDraft } from './outcomes.js';
import { changeCalls, dropUnfinished, endTurn, flushQueue, isActive, lastCalls } from './transitions.js';

/** Proof that the last page to hold this conversation has gone, and that nobody else took it over. */
export interface Handover {
  /** Milliseconds since that page went. */
  age: number;
}

const MAX_HANDOVER_AGE = 120_000;
const MAX_RELOADS = 3;

const leftBehind = (call: ToolCall): Outcome =>
  call.state === 'running' && call.tool?.readOnly
    ? errorOutcome(
        'cancelled',
        'A new page loaded before the result came. The tool only reads, so call it again.',
      )
    : interrupted(call, 'A new page loaded before this call had finished.');

export const waitsForVisitor = (call: ToolCall) => call.state === 'awaiting-approval' || isDraft(call);

/** For a record that may be out of date: the visitor may have allowed or submitted what it shows as waiting. */
export const assumeStarted = (saved: Conversation): Conversation =>
  changeCalls(saved, (call) => waitsForVisitor(call) && { state: 'running' });

/** Another tab may be running the turn, so a write may have started there, unless it waits for the visitor. */
function endCopy(saved: Conversation): Conversation {
  const calls = lastCalls(saved);
  const waiting = calls.findIndex(waitsForVisitor);
  const mayStart = waiting < 0 ? calls : calls.slice(0, waiting);
  const close = (call: ToolCall) =>
    call.tool && !call.tool.readOnly && mayStart.includes(call)
      ? doubtful('outcome_unknown', 'This turn went on in another tab or page.')
      : errorOutcome(
          'cancelled',
          'This turn began in another tab or page. The call was not carried out here.',
        );
  return flushQueue(endTurn(saved, undefined, close));
}

/** Makes a saved conversation fit to go on from. No call that had started is left to run again. */
export function recover(saved: Conversation, handover: Handover | undefined): Conversation {
  if (!saved.turn) return saved;
  if (!handover) return endCopy(saved);
  if (!isActive(saved)) return saved;

  // An approval already waits for a click, however old it is.
  const isAsking = lastCalls(saved).some((call) => call.state === 'awaiting-approval');
  const reloads = saved.turn.reloads + (isAsking ? 0 : 1);
  if (saved.turn.inDoubt || (!isAsking && (handover.age > MAX_HANDOVER_AGE || reloads > MAX_RELOADS))) {
    return endTurn(saved, { state: 'paused', reason: 'interrupted' }, leftBehind);
  }
  const resumed = changeCalls(
    dropUnfinished(saved),
    (call) => call.state === 'running' && !call.navigating && leftBehind(call),
  );
  return { ...resumed, turn: { ...saved.turn, reloads } };
}
