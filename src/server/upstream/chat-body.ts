import type { AssistantMessage, ChatRequest, Message } from '../chat-request.js';
import type { OpaqueField, RequestRules, Rules } from './presets.js';
import { OWN_FORMAT_PREFIX } from './chunk.js';
import type { Settings } from '../settings.js';

/** The request for a provider's Chat Completions. */
export function chatBody(
  { messages, tools }: ChatRequest,
  { model, extraBody }: Settings,
  rules: RequestRules,
) {
  return {
    ...(rules.maxOutputTokens < Infinity && { [rules.outputCapField]: rules.maxOutputTokens }),
    ...(rules.askUsage && { stream_options: { include_usage: true } }),
    ...(rules.cachesOnRequest?.test(model) && { cache_control: { type: 'ephemeral' } }),
    ...extraBody,
    model,
    messages: history(messages, rules),
    ...(tools.length > 0 && { tools }),
    stream: true,
  };
}

function history(messages: Message[], rules: Rules): object[] {
  const sent: { role: string; [field: string]: unknown }[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      if (message.content || message.tool_calls?.length) sent.push(assistantMessage(message, rules));
    } else if (message.role === 'tool') {
      sent.push(message);
    } else {
      if (rules.assistantAfterTool && sent.at(-1)?.role === 'tool') {
        sent.push({ role: 'assistant', content: '(Interrupted.)' });
      }
      sent.push(message);
    }
  }
  return sent;
}

function assistantMessage(message: AssistantMessage, rules: Rules) {
  const details = message.reasoning_details?.filter(
    ({ format }) => !(typeof format === 'string' && format.startsWith(OWN_FORMAT_PREFIX)),
  );
  const opaque = {
    ...message,
    reasoning_details: details?.length ? details : undefined,
    reasoning_content: message.reasoning_content ?? (rules.needsReasoning ? '' : undefined),
  };
  const echoed = (source: Partial<Record<OpaqueField, unknown>>) =>
    Object.fromEntries(rules.echo.map((field) => [field, source[field] ?? undefined]));
  const calls = (message.tool_calls ?? []).map((call, index) => {
    // Only the first of several calls side by side carries a signature.
    const standIn =
      rules.signature && index === 0 ? { google: { thought_signature: rules.signature } } : undefined;
    const extra = echoed(call).extra_content ?? standIn;
    return { ...call, extra_content: extra };
  });
  return {
    role: 'assistant',
    content: message.content ?? null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...echoed(opaque),
  };
}
