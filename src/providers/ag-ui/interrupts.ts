import { callsOf, type ToolCall } from '../../agent/conversation.js';
import type { Thread } from '../../agent/provider.js';
import { isObject, type JsonObject } from '../../shared/values.js';
import { blocksOf } from '../backend/history.js';
import { textOf, type BackendReply } from '../backend/reply.js';
import { KEY, type Block, type CallFields, type Question } from './fields.js';

/** Puts an interrupt to the visitor: as an approval if a yes or a no answers it, and otherwise as text. */
export function addInterrupt(reply: BackendReply, interrupt: JsonObject): void {
  const id = textOf(interrupt.id);
  const message = textOf(interrupt.message) || textOf(interrupt.reason);
  const { type, required } = isObject(interrupt.responseSchema)
    ? interrupt.responseSchema
    : ({} as JsonObject);
  const wantsBoolean = type === 'boolean';
  const wantsMore = Array.isArray(required) && required.some((name) => name !== 'approved');
  if (wantsMore || (type && type !== 'object' && !wantsBoolean))
    return reply.write('text', reply.addBlock<Question>({ role: 'interrupt', id }), message);

  const known = reply.calls.get(textOf(interrupt.toolCallId));
  const call = known ?? reply.openCall(id, 'confirm');
  Object.assign(call.fields, { interruptId: id, wantsBoolean, isInterruptOnly: !known } satisfies CallFields);
  if (!known) call.title = message;
  else if (interrupt.message) reply.write('text', {}, message);
  call.needsApproval = true;
}

/** The answers to the interrupts that ended the last run, each under a key that is unique in the conversation. */
export function resumeEntries({ entries }: Thread, answered: Set<string>): Map<string, object> {
  const resume = new Map<string, object>();
  // The widget and a site add messages too, and those have neither field.
  const last = entries.findLast(
    ({ message }) => message.role === 'assistant' && (message.opaque || message.unfinished),
  )?.message;
  if (last?.role !== 'assistant') return resume;
  const add = (interruptId: string, answer: object) => {
    const key = `${last.id} ${interruptId}`;
    if (!answered.has(key)) resume.set(key, { interruptId, ...answer });
  };
  for (const block of blocksOf<Block | Question>(last, KEY) ?? [])
    if (block.role === 'interrupt') add(block.id, { status: 'cancelled' });
  for (const call of callsOf(last)) {
    const { interruptId, wantsBoolean } = (call.opaque?.[KEY] ?? {}) as CallFields;
    if (interruptId && call.state !== 'done' && call.state !== 'failed')
      add(interruptId, answerFor(call, wantsBoolean));
  }
  return resume;
}

/** A yes is sent once. If its run broke off, the interrupt is cancelled, in case the agent still waits. */
function answerFor({ state }: ToolCall, wantsBoolean?: boolean) {
  if (state !== 'running' && state !== 'denied') return { status: 'cancelled' };
  const approved = state === 'running';
  return { status: 'resolved', payload: wantsBoolean ? approved : { approved } };
}
