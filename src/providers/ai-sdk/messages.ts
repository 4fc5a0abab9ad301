import type { ContentPart, ModelRequest } from '../../agent/provider.js';
import { mediaTypeOf } from '../../shared/media.js';
import { parseJson } from '../../shared/values.js';
import { blocksOf, pastCalls, userContent, type PastCall } from '../backend/history.js';
import { KEY, type Block, type CallFields, type Place } from './fields.js';

interface UiMessage {
  id: string;
  role: 'user' | 'assistant';
  parts: object[];
}

const userPart = (part: ContentPart) =>
  part.type === 'image' ? { type: 'file', mediaType: mediaTypeOf(part.url), url: part.url } : part;

/** The history as `UIMessage`s, where all that answers one message of the visitor's is one message. */
export function uiMessages(request: ModelRequest): UiMessage[] {
  const { entries } = request.thread!;
  const messages: UiMessage[] = [];
  let lastStep: string | undefined;

  for (const entry of entries) {
    const { id, role, content } = entry.message;
    if (entry.message.role === 'user' || entry.message.author) {
      const sent = userContent(entry);
      messages.push({
        id,
        role: 'user',
        parts: Array.isArray(sent) ? sent.map(userPart) : [{ type: 'text', text: sent }],
      });
      continue;
    }
    const add = ({ step = id, messageId = id }: Place, part: object) => {
      if (messages.at(-1)?.role !== role) messages.push({ id: messageId, role, parts: [] });
      const { parts } = messages.at(-1)!;
      if (step !== lastStep) parts.push({ type: 'step-start' });
      lastStep = step;
      parts.push(part);
    };
    const blocks = blocksOf<Block>(entry.message, KEY);
    for (const { step, messageId, ...part } of blocks ?? []) add({ step, messageId }, part);
    if (!blocks && content) add({}, { type: 'text', text: content });
    for (const past of pastCalls(entry, request)) {
      const fields = (past.call.opaque?.[KEY] ?? {}) as CallFields;
      add(fields, toolPart(past, fields, entry === entries.at(-1)));
    }
  }
  return messages;
}

function toolPart({ call, arguments: input, result }: PastCall, fields: CallFields, isLatest: boolean) {
  const { approval, providerExecuted, callProviderMetadata, resultProviderMetadata } = fields;
  // The route does not know a page's tool once the visitor has left that page.
  const isDynamic = fields.dynamic || !call.tool?.backend;
  const part = {
    ...(isDynamic ? { type: 'dynamic-tool', toolName: call.name } : { type: `tool-${call.name}` }),
    toolCallId: call.wireId,
    input: parseJson(input),
    providerExecuted,
    callProviderMetadata,
  };
  const answer = (approved: boolean) => approval && { ...approval, approved };

  // This state makes the route run the tool, so only the request that follows the visitor's click has it.
  if (call.state === 'running') return { ...part, state: 'approval-responded', approval: answer(true) };
  if (approval && (call.state === 'denied' || call.state === 'cancelled'))
    return { ...part, state: isLatest ? 'approval-responded' : 'output-denied', approval: answer(false) };
  const finished = { ...part, resultProviderMetadata, approval: answer(true) };
  // An output that reports a failure is still an output.
  return call.state === 'done' || fields.isJson !== undefined
    ? { ...finished, state: 'output-available', output: fields.isJson ? parseJson(result) : result }
    : { ...finished, state: 'output-error', errorText: result };
}
