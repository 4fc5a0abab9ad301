import { callIdMapper } from './call-ids.js';
import type { AssistantMessage, ChatRequest, Message } from '../chat-request.js';
import type { OpaqueField, Rules } from './presets.js';
import { isOwnDetail } from './responses-body.js';
import type { Settings } from '../settings.js';

/** The request for a provider's Chat Completions. */
export function chatBody(
  { messages, tools }: ChatRequest,
  { model, limits, extraBody }: Settings,
  rules: Rules,
) {
  return {
    ...(limits.maxOutputTokens < Infinity && { [rules.outputCap]: limits.maxOutputTokens }),
    ...(rules.askUsage && { stream_options: { include_usage: true } }),
    ...extraBody,
    model,
    messages: history(messages, rules),
    ...(tools.length > 0 && { tools }),
    stream: true,
  };
}

function history(messages: Message[], rules: Rules): object[] {
  const callId = callIdMapper(rules);
  const sent: { role: string; [field: string]: unknown }[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      if (message.content || message.tool_calls?.length) sent.push(assistantMessage(message, rules, callId));
    } else if (message.role === 'tool') {
      sent.push({ ...message, tool_call_id: callId(message.tool_call_id) });
    } else {
      if (rules.assistantAfterTool && sent.at(-1)?.role === 'tool') {
        sent.push({ role: 'assistant', content: '(Interrupted.)' });
      }
      sent.push(message);
    }
  }
  return sent;
}

function assistantMessage(message: AssistantMessage, rules: Rules, callId: (id: string) => string) {
  const details = message.reasoning_details?.filter((detail) => !isOwnDetail(detail));
  const opaque = { ...message, reasoning_details: details?.length ? details : undefined };
  const echoed = (source: Partial<Record<OpaqueField, unknown>>) =>
    Object.fromEntries(rules.echo.map((field) => [field, source[field] ?? undefined]));
  const calls = (message.tool_calls ?? []).map((call, index) => {
    // Only the first of several calls side by side carries a signature.
    const standIn =
      rules.signature && index === 0 ? { google: { thought_signature: rules.signature } } : undefined;
    const extra = echoed(call).extra_content ?? standIn;
    return { ...call, id: callId(call.id), extra_content: extra };
  });
  return {
    role: 'assistant',
    content: message.content ?? null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...echoed(opaque),
  };
}
