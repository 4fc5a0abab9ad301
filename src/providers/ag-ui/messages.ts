import type { ContentPart, ModelRequest } from '../../agent/provider.js';
import { mediaTypeOf } from '../../shared/media.js';
import { blocksOf, pastCalls, userContent } from '../backend/history.js';
import { KEY, type Block, type CallFields, type Question } from './fields.js';

type WireMessage = { id: string; role: string; toolCalls?: object[]; [field: string]: unknown };

function userPart(part: ContentPart) {
  if (part.type === 'text') return part;
  const value = part.url.slice(part.url.indexOf(',') + 1);
  return { type: 'image', source: { type: 'data', value, mimeType: mediaTypeOf(part.url) } };
}

/** The history with the agent's own ids, by which an agent that stores the thread knows what it has already. */
export function wireMessages(request: ModelRequest): WireMessage[] {
  const { entries } = request.thread!;
  /** Each message, followed by the results of its calls. */
  const groups: WireMessage[][] = [];
  /** The groups since the visitor's last message. Some agents use the same ids in every run. */
  const replies = new Map<string, WireMessage[]>();
  const addReply = (message: WireMessage) => {
    const group = [message];
    groups.push(group);
    if (message.role === 'assistant') replies.set(message.id, group);
    return group;
  };

  for (const entry of entries) {
    const { id, role, content } = entry.message;
    if (entry.message.role === 'user' || entry.message.author) {
      const sent = userContent(entry);
      groups.push([{ id, role: 'user', content: Array.isArray(sent) ? sent.map(userPart) : sent }]);
      replies.clear();
      continue;
    }
    const blocks = blocksOf<Block | Question>(entry.message, KEY);
    for (const block of blocks ?? []) if (block.role !== 'interrupt') addReply({ ...block });
    if (!blocks && content) addReply({ id, role, content });

    for (const { call, arguments: written, result } of pastCalls(entry, request)) {
      const fields = (call.opaque?.[KEY] ?? {}) as CallFields;
      const { parentId = id, resultId = call.id, encryptedValue } = fields;
      if (fields.isInterruptOnly) continue;
      const group = replies.get(parentId) ?? addReply({ id: parentId, role });
      const called = { name: call.name, arguments: written };
      (group[0]!.toolCalls ??= []).push({
        id: call.wireId,
        type: 'function',
        function: called,
        encryptedValue,
      });
      // The visitor's decision goes in `resume`, and the agent writes the result.
      const isDecision = call.state === 'running' || (call.state === 'denied' && fields.interruptId);
      if (isDecision && entry === entries.at(-1)) continue;
      const error = call.state === 'done' ? undefined : result;
      group.push({ id: resultId, role: 'tool', toolCallId: call.wireId, content: result, error });
    }
  }
  return groups.flat();
}
