import { newId, type JsonObject, type Outcome } from '../../agent/conversation.js';
import { errorOutcome } from '../../agent/outcomes.js';
import type { ModelRequest } from '../../agent/provider.js';
import { classifyFinish } from '../../shared/finish-reason.js';
import type { EventReader } from '../backend/exchange.js';
import { BackendReply, textOf, type OpenCall } from '../backend/reply.js';
import { KEY, type Block, type CallFields, type Place } from './fields.js';

/** Reads the chunks of a UI message stream. */
export function chunkReader(request: ModelRequest): EventReader {
  const reply = new BackendReply(KEY, request);
  const place: Place = { step: newId() };
  const blocks = { text: new Map<unknown, Block>(), reasoning: new Map<unknown, Block>() };
  let isAborted = false;

  function write(type: Block['type'], { id, delta, providerMetadata }: JsonObject) {
    const text = textOf(delta);
    if (!text && !providerMetadata) return;
    let block = blocks[type].get(id);
    if (!block || (text && !reply.isCurrent(block)))
      blocks[type].set(id, (block = reply.addBlock({ ...place, type, text: '' })));
    block.text += text;
    if (providerMetadata) block.providerMetadata = providerMetadata;
    reply.write(type, block, text);
  }

  function openCall(chunk: JsonObject): OpenCall {
    const call = reply.openCall(textOf(chunk.toolCallId), textOf(chunk.toolName));
    const fields: CallFields = Object.assign(call.fields, place);
    if (chunk.dynamic) fields.dynamic = true;
    if (chunk.providerExecuted) fields.providerExecuted = true;
    if (chunk.providerMetadata) fields.callProviderMetadata = chunk.providerMetadata;
    if (fields.providerExecuted) call.runner = 'backend';
    call.title ??= textOf(chunk.title) || undefined;
    if ('input' in chunk) call.arguments = JSON.stringify(chunk.input);
    return call;
  }

  function settle(call: OpenCall, { providerMetadata }: JsonObject, outcome: Outcome) {
    const fields: CallFields = call.fields;
    if (providerMetadata) fields.resultProviderMetadata = providerMetadata;
    // A provider's own tools search the web, and dynamic ones come from MCP servers.
    reply.settle(call, fields.providerExecuted || fields.dynamic ? { ...outcome, untrusted: true } : outcome);
  }

  function onCallChunk(chunk: JsonObject, call: OpenCall) {
    const fields: CallFields = call.fields;
    const { output = null, approvalId, signature, inputSchemaInput } = chunk;
    switch (chunk.type) {
      case 'tool-approval-request':
        fields.approval = { id: textOf(approvalId), signature, inputSchemaInput };
        call.needsApproval = true;
        break;
      case 'tool-output-available':
        if (chunk.preliminary) break;
        fields.isJson = typeof output !== 'string';
        settle(call, chunk, {
          state: 'done',
          result: fields.isJson ? JSON.stringify(output) : textOf(output),
        });
        break;
      case 'tool-output-error':
        settle(call, chunk, { state: 'failed', result: textOf(chunk.errorText) });
        break;
      case 'tool-output-denied':
        reply.settle(
          call,
          errorOutcome('denied', 'The backend did not allow this call, and it did not run.'),
        );
    }
  }

  function onEvent(chunk: JsonObject) {
    switch (chunk.type) {
      case 'text-start':
      case 'reasoning-start': {
        const type = chunk.type === 'text-start' ? 'text' : 'reasoning';
        // Ids are used again in later steps.
        blocks[type].delete(chunk.id);
        return write(type, chunk);
      }
      case 'text-delta':
      case 'text-end':
        return write('text', chunk);
      case 'reasoning-delta':
      case 'reasoning-end':
        return write('reasoning', chunk);
      case 'source-url':
        return reply.addSource(chunk);
      case 'tool-input-start':
        return void openCall(chunk);
      case 'tool-input-available':
        return reply.endArguments(openCall(chunk));
      case 'tool-input-error':
        return reply.settle(openCall(chunk), errorOutcome('invalid_arguments', textOf(chunk.errorText)));
      case 'start':
        place.messageId ??= textOf(chunk.messageId) || undefined;
        break;
      case 'start-step':
        place.step = newId();
        reply.ending.whole = false;
        break;
      // Reading goes on, since tools that have started still report their results.
      case 'error':
        return reply.fail(chunk.errorText);
      case 'abort':
        isAborted = true;
        reply.ending.whole = false;
        break;
      case 'finish': {
        const reason = textOf(chunk.finishReason);
        const failure = classifyFinish(reason.replace('-', '_'));
        if (failure) reply.ending.finish = { failure, reason };
        return markWhole();
      }
      default: {
        const call = reply.calls.get(textOf(chunk.toolCallId));
        if (call) onCallChunk(chunk, call);
      }
    }
  }

  function markWhole() {
    reply.ending.whole = !isAborted;
    // The route reports every tool that it runs, so the rest were meant for the client.
    for (const call of reply.calls.values()) call.runner ??= 'client';
  }

  // A stream may hold several `finish` chunks or none, so reading goes on until this line.
  function onDone() {
    reply.isEnded = true;
    markWhole();
  }

  return { reply, onEvent, onDone };
}
