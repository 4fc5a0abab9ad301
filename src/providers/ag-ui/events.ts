import { callsOf, newId } from '../../agent/conversation.js';
import type { ModelRequest } from '../../agent/provider.js';
import { isObject, type Json, type JsonObject } from '../../shared/values.js';
import type { EventReader } from '../backend/exchange.js';
import { BackendReply, textOf, type OpenCall } from '../backend/reply.js';
import { KEY, type Block } from './fields.js';
import { addInterrupt } from './interrupts.js';

const objectsIn = (list: Json | undefined): JsonObject[] =>
  Array.isArray(list) ? list.filter(isObject) : [];

/** Reads the events of one run. `onRunStart` is called when the agent shows that it has the request. */
export function eventReader(request: ModelRequest, onRunStart: () => void): EventReader {
  const reply = new BackendReply(KEY, request);
  const blocks = { assistant: new Map<string, Block>(), reasoning: new Map<string, Block>() };
  /** A chunk without an id continues the last message of its kind. */
  const lastIds = { assistant: newId(), reasoning: newId() };
  /** Messages that the agent streams in another's name, such as the visitor's. */
  const hidden = new Set<string>();
  /** A call that comes in chunks ends with the next event that is not one of them. */
  let chunked: OpenCall | undefined;
  let hasStarted = false;
  /** A resumed run may write out a call that the visitor declined, whose card must stay as it is. */
  const declined: unknown[] = callsOf(request.thread!.entries.at(-1)?.message)
    .filter(({ state, tool }) => state === 'denied' && tool?.backend)
    .map(({ wireId }) => wireId);

  function blockFor(role: Block['role'], id: string): Block {
    let block = blocks[role].get(id);
    if (block && reply.isCurrent(block)) return block;
    // Text that goes on after a call becomes a message of its own, and no two may share an id.
    blocks[role].set(id, (block = reply.addBlock({ id: block ? newId() : id, role, content: '' })));
    return block;
  }

  function write(role: Block['role'], event: JsonObject) {
    const id = (lastIds[role] = textOf(event.messageId) || lastIds[role]);
    if (event.role && role === 'assistant' && event.role !== role) hidden.add(id);
    const text = textOf(event.delta);
    if (!text || hidden.has(id)) return;
    const block = blockFor(role, id);
    block.content += text;
    reply.write(role === 'assistant' ? 'text' : role, block, text);
  }

  function openCall({ toolCallId, toolCallName, parentMessageId }: JsonObject): OpenCall {
    const call = reply.openCall(textOf(toolCallId), textOf(toolCallName));
    // A resumed run may write its call out again.
    call.arguments = '';
    if (parentMessageId) call.fields.parentId = parentMessageId;
    return call;
  }

  function addResult({ toolCallId, content, error }: JsonObject, resultId: Json | undefined) {
    const call = reply.calls.get(textOf(toolCallId));
    if (!call) return;
    if (resultId) call.fields.resultId = resultId;
    const parts = objectsIn(content).map((part) => textOf(part.text) || `[${textOf(part.type)}]`);
    const result = textOf(content) || parts.join('\n') || textOf(error);
    reply.settle(call, { state: error ? 'failed' : 'done', result });
  }

  function addEncrypted({ subtype, entityId, encryptedValue }: JsonObject) {
    const id = textOf(entityId);
    const owner =
      subtype === 'tool-call'
        ? reply.calls.get(id)?.fields
        : (blocks.assistant.get(id) ?? blocks.reasoning.get(id) ?? blockFor('reasoning', id));
    if (owner) owner.encryptedValue = textOf(encryptedValue);
  }

  function finishRun({ outcome, usage }: JsonObject) {
    const { type, interrupts, pendingToolCallIds } = isObject(outcome) ? outcome : ({} as JsonObject);
    reply.isEnded = true;
    reply.ending.whole = type !== 'cancelled';
    for (const call of reply.calls.values())
      if (Array.isArray(pendingToolCallIds) && pendingToolCallIds.includes(call.id)) call.runner = 'client';
    for (const interrupt of objectsIn(interrupts)) addInterrupt(reply, interrupt);
    for (const { inputTokens = 0, outputTokens = 0 } of objectsIn(usage))
      reply.addUsage({ inputTokens: Number(inputTokens), outputTokens: Number(outputTokens) });
  }

  function startRun(isRefused: boolean) {
    hasStarted = true;
    onRunStart();
    // No result will come for these, and the agent now has the answer.
    for (const call of reply.calls.values())
      if (call.fields.isInterruptOnly && !isRefused) reply.settle(call, { state: 'done', result: '' });
  }

  function onEvent(event: JsonObject) {
    const { type, toolCallId } = event;
    if (!hasStarted) startRun(type === 'RUN_ERROR');
    if (declined.includes(toolCallId)) return;
    const isAside = type === 'RAW' || type === 'CUSTOM';
    const continuesCall = type === 'TOOL_CALL_CHUNK' && (toolCallId ?? chunked?.id) === chunked?.id;
    if (chunked && !isAside && !continuesCall) {
      reply.endArguments(chunked);
      chunked = undefined;
    }
    const call = reply.calls.get(textOf(toolCallId));

    switch (type) {
      case 'TEXT_MESSAGE_START':
      case 'TEXT_MESSAGE_CONTENT':
      case 'TEXT_MESSAGE_CHUNK':
        return write('assistant', event);
      case 'REASONING_MESSAGE_CONTENT':
      case 'REASONING_MESSAGE_CHUNK':
        return write('reasoning', event);
      case 'REASONING_ENCRYPTED_VALUE':
        return addEncrypted(event);
      case 'TOOL_CALL_START':
        return void openCall(event);
      case 'TOOL_CALL_ARGS':
        if (call) call.arguments += textOf(event.delta);
        break;
      case 'TOOL_CALL_END':
        return call && reply.endArguments(call);
      case 'TOOL_CALL_CHUNK':
        chunked ??= call ?? (toolCallId ? openCall(event) : undefined);
        if (chunked) chunked.arguments += textOf(event.delta);
        break;
      case 'TOOL_CALL_RESULT':
        return addResult(event, event.messageId);
      // Some agents report a result only here.
      case 'MESSAGES_SNAPSHOT':
        for (const message of objectsIn(event.messages).reverse()) {
          if (message.role === 'user') break;
          if (message.role === 'tool') addResult(message, message.id);
        }
        break;
      // The protocol has no event for a source.
      case 'CUSTOM':
        if (event.name === 'source' && isObject(event.value)) reply.addSource(event.value);
        break;
      case 'RUN_FINISHED':
        return finishRun(event);
      case 'RUN_ERROR':
        reply.isEnded = true;
        return reply.fail(event.message, event.code);
    }
  }

  return { reply, onEvent };
}
