// Messages in the form that the GenAI conventions give them. Images and reasoning are left out.
import type { Message } from './chat-request.js';

interface Delta {
  content?: unknown;
  tool_calls?: { index?: number; id?: string; function?: { name?: string; arguments?: unknown } }[] | null;
}

const textParts = (content: unknown) =>
  typeof content === 'string' && content ? [{ type: 'text', content }] : [];

function partsOf(message: Message): object[] {
  if (message.role === 'tool')
    return [{ type: 'tool_call_response', id: message.tool_call_id, response: message.content }];
  const { content } = message;
  const texts = Array.isArray(content) ? content.map((part) => part.type === 'text' && part.text) : [content];
  const calls = (message.role === 'assistant' && message.tool_calls) || [];
  return [
    ...texts.flatMap(textParts),
    ...calls.map((call) => ({ type: 'tool_call', id: call.id, ...call.function })),
  ];
}

export const inputMessages = (messages: Message[]) =>
  messages.map((message) => ({ role: message.role, parts: partsOf(message) }));

/** Joins the deltas of one reply. */
export function outputRecorder() {
  let text = '';
  const calls: { type: 'tool_call'; id?: string; name?: string; arguments: string }[] = [];
  const byIndex = new Map<number | undefined, (typeof calls)[number]>();
  return {
    add(delta: Delta | undefined) {
      if (typeof delta?.content === 'string') text += delta.content;
      for (const { index, id, function: piece } of delta?.tool_calls ?? []) {
        let call = byIndex.get(index);
        // Gemini gives several calls one index.
        if (!call || (id && id !== call.id)) {
          call = { type: 'tool_call', id, arguments: '' };
          calls.push(call);
          byIndex.set(index, call);
        }
        call.name ||= piece?.name;
        const written = piece?.arguments ?? '';
        call.arguments += typeof written === 'string' ? written : JSON.stringify(written);
      }
    },
    messages: (finish_reason: string) => [
      { role: 'assistant', parts: [...textParts(text), ...calls], finish_reason },
    ],
  };
}
