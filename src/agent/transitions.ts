/** The pure steps from one conversation to the next. A turn that is not active has no open call. */
import {
  callsOf,
  isSettled,
  type AssistantMessage,
  type CallDetails,
  type CallState,
  type Conversation,
  type Message,
  type Outcome,
  type ToolCall,
  type TurnState,
} from './conversation.js';
import { interrupted } from './outcomes.js';

export const lastCalls = (conversation: Conversation): ToolCall[] => callsOf(conversation.messages.at(-1));

/** Whether the last message has arrived whole, and has a call without a result. */
export const hasOpenCalls = (conversation: Conversation): boolean =>
  lastCalls(conversation).some((call) => call.state !== 'streaming' && !isSettled(call));

export const isActive = (conversation: Conversation): boolean => conversation.turn?.state === 'active';

export const append = (conversation: Conversation, ...messages: Message[]): Conversation => ({
  ...conversation,
  messages: conversation.messages.concat(messages),
});

export const replaceMessage = (conversation: Conversation, message: Message): Conversation => ({
  ...conversation,
  messages: conversation.messages.with(
    conversation.messages.findLastIndex(({ id }) => id === message.id),
    message,
  ),
});

/** Adds a reply, or replaces its preview. */
export const putReply = (conversation: Conversation, reply: AssistantMessage): Conversation =>
  (conversation.messages.at(-1)?.id === reply.id ? replaceMessage : append)(conversation, reply);

/** The fields that belong to one open state, and end with it. */
const STATE_FIELDS = ['reason', 'canAlways', 'afterUntrusted', 'batch', 'draft', 'navigating'];

function withState(call: ToolCall, next: CallState & Partial<CallDetails>): ToolCall {
  const details = Object.entries(call).filter(([field]) => !STATE_FIELDS.includes(field));
  return { ...(Object.fromEntries(details) as unknown as CallDetails), ...next };
}

/** Changes the open calls for which `change` gives a state. A settled call never changes. */
export function changeCalls(
  conversation: Conversation,
  change: (call: ToolCall) => (CallState & Partial<CallDetails>) | undefined | false,
): Conversation {
  const before = lastCalls(conversation);
  const calls = before.map((call) => {
    const next = !isSettled(call) && change(call);
    return next ? withState(call, next) : call;
  });
  if (calls.every((call, index) => call === before[index])) return conversation;
  return replaceMessage(conversation, { ...(conversation.messages.at(-1) as AssistantMessage), calls });
}

/** Removes a last reply that did not arrive whole, so that it can be asked for again. */
export function dropUnfinished(conversation: Conversation): Conversation {
  const last = conversation.messages.at(-1);
  const isUnfinished = last?.role === 'assistant' && last.unfinished;
  return isUnfinished ? { ...conversation, messages: conversation.messages.slice(0, -1) } : conversation;
}

export const beginTurn = (conversation: Conversation, redo?: boolean): Conversation => ({
  ...conversation,
  turn: { state: 'active', steps: 0, reloads: 0, redo },
});

export const flushQueue = (conversation: Conversation, count = Infinity): Conversation => ({
  ...append(conversation, ...conversation.queue.slice(0, count)),
  queue: conversation.queue.slice(count),
});

/** Moves the site's added messages into the transcript, unless a turn is still writing there. */
export function flushAdded(conversation: Conversation): Conversation {
  const { added, ...rest } = conversation;
  return added && !isActive(conversation) ? append(rest, ...added) : conversation;
}

/** Ends the active turn. Text that had arrived stays, and each open call gets its result. */
export function endTurn(
  conversation: Conversation,
  ending?: TurnState,
  close: (call: ToolCall) => Outcome = (call) => interrupted(call, 'The turn ended before this call did.'),
): Conversation {
  const last = conversation.messages.at(-1);
  let closed: Conversation;
  if (last?.role === 'assistant' && last.unfinished === 'streaming') {
    const { calls: _unfinishedCalls, opaque: _partial, ...kept } = last;
    const unfinished = ending?.state === 'failed' ? 'failed' : 'stopped';
    closed = dropUnfinished(conversation);
    if (kept.content || kept.reasoning) closed = append(closed, { ...kept, unfinished });
  } else {
    closed = changeCalls(conversation, close);
  }
  const { redo, inDoubt } = conversation.turn ?? {};
  return { ...closed, turn: ending && { steps: 0, reloads: 0, redo, inDoubt, ...ending } };
}
