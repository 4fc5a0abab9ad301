/** The actions of a turn that were tried and did not happen, whatever the model says of them. */
import { canonical, isObject, parseJson } from '../shared/values.js';
import { callsOf, lastExchange, type Conversation, type ToolCall } from './conversation.js';
import { statusOf } from './outcomes.js';

export type NotDonePart = {
  type: 'not-done';
  actions: {
    name: string;
    title: string;
    /** Its arguments, to tell calls of one tool apart. */
    detail: string;
    status: Status;
  }[];
};
type Status = 'failed' | 'denied' | 'cancelled' | 'skipped';

const MAX_DETAIL = 200;

/** Whether `later` can be taken for another attempt at `earlier`. */
function isRetry(later: ToolCall, earlier: ToolCall): boolean {
  if (!earlier.tool) return true;
  if (later.tool?.key !== earlier.tool.key) return false;
  // A failed call is put right by changing its arguments, but other arguments are not what the visitor refused.
  return !isRefused(earlier) || isSame(later, earlier);
}

const isSame = (a: ToolCall, b: ToolCall) =>
  a.input && b.input ? canonical(a.input) === canonical(b.input) : a.arguments === b.arguments;

const isRefused = (call: ToolCall) => statusOf(call) === 'denied' || statusOf(call) === 'cancelled';

/** Each call of a later reply takes the place of at most one unfinished action. */
function unfinishedActions(conversation: Conversation): ToolCall[] {
  const open: ToolCall[] = [];
  for (const calls of lastExchange(conversation).map(callsOf)) {
    for (const call of calls) {
      const attempts = open.filter((earlier) => isRetry(call, earlier));
      const replaced = attempts.find((earlier) => isSame(earlier, call)) ?? attempts[0];
      if (replaced) open.splice(open.indexOf(replaced), 1);
    }
    // A call whose outcome is unknown may have happened, and its card says so.
    open.push(
      ...calls.filter(
        ({ tool, state }) => !tool?.readOnly && state !== 'done' && state !== 'outcome-unknown',
      ),
    );
  }
  return open;
}

/** What the model is told, once in a turn, if it answers while an action has failed. A refusal is left alone. */
export function reminderFor(conversation: Conversation): string | undefined {
  const exchange = lastExchange(conversation);
  if (exchange.some(({ corrections }) => corrections?.some(({ reason }) => reason === 'not-done')))
    return undefined;
  const calls = exchange.map(callsOf);
  const followsRefusal = (call: ToolCall) =>
    calls.some((reply) => reply.includes(call) && reply.some(isRefused));
  const failed = unfinishedActions(conversation).filter(
    (call) => call.state === 'failed' || (statusOf(call) === 'skipped' && !followsRefusal(call)),
  );
  if (!failed.length) return undefined;
  const names = [...new Set(failed.map(({ name }) => name))].join(', ');
  return `The visitor has not seen your last reply, because this did not succeed: ${names}. If the error shows how to put it right, make the corrected call now. Otherwise answer again, in the visitor's language, and say plainly what was not done.`;
}

function detailOf(call: ToolCall): string {
  const written = parseJson(call.arguments);
  const values = isObject(written) ? Object.values(written) : [];
  return values
    .filter((value) => typeof value === 'string' || Number.isSafeInteger(value))
    .map(String)
    .join(', ')
    .slice(0, MAX_DETAIL)
    .toWellFormed();
}

export function notDonePart(conversation: Conversation): NotDonePart | undefined {
  const actions = unfinishedActions(conversation).map((call) => ({
    name: call.tool?.name ?? call.name,
    title: call.tool?.title ?? '',
    detail: detailOf(call),
    status: statusOf(call) as Status,
  }));
  return actions.length ? { type: 'not-done', actions } : undefined;
}
