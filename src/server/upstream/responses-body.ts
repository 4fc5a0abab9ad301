import type { ResponseInputItem } from 'openai/resources/responses/responses';
import type { AssistantMessage, ChatRequest, Message } from '../chat-request.js';
import { OWN_FORMAT_PREFIX } from './chunk.js';
import type { RequestRules } from './presets.js';
import type { Settings } from '../settings.js';

/** Marks the `reasoning_details` entries in which the browser keeps Responses items for the relay. */
export const DETAIL_FORMAT = `${OWN_FORMAT_PREFIX}responses`;

type Detail = Record<string, unknown>;

/** Rebuilt field by field: an item passed on whole could refer to anything stored in the owner's account. */
function reasoningItem({ id, data, summaries }: Detail): ResponseInputItem[] {
  if (typeof id !== 'string' || typeof data !== 'string' || !data) return [];
  const texts = Array.isArray(summaries) ? summaries.filter((text) => typeof text === 'string') : [];
  const summary = texts.map((text) => ({ type: 'summary_text', text }) as const);
  return [{ type: 'reasoning', id, encrypted_content: data, summary }];
}

const phaseOf = ({ phase }: Detail) =>
  phase === 'commentary' || phase === 'final_answer' ? [{ phase } as const] : [];

/** The request for the Responses API. Nothing is stored at the provider. */
export function responsesBody({ messages, tools }: ChatRequest, settings: Settings, rules: RequestRules) {
  const { model, extraBody } = settings;
  return {
    ...(rules.maxOutputTokens < Infinity && { max_output_tokens: rules.maxOutputTokens }),
    store: false,
    ...extraBody,
    model,
    input: messages.flatMap((message) => inputItems(message, model)),
    ...(tools.length > 0 && {
      // Strict mode, the default here, makes the model fill in every optional argument.
      tools: tools.map((tool) => ({ type: 'function', parameters: null, ...tool.function, strict: false })),
    }),
    stream: true,
  };
}

function inputItems(message: Message, model: string): ResponseInputItem[] {
  if (message.role === 'assistant') return assistantItems(message, model);
  if (message.role === 'tool') {
    return [{ type: 'function_call_output', call_id: message.tool_call_id, output: message.content }];
  }
  const { role, content } = message;
  if (typeof content === 'string') return [{ role, content }];
  const parts = content.map((part) =>
    part.type === 'text'
      ? ({ type: 'input_text', text: part.text } as const)
      : ({ type: 'input_image', image_url: part.image_url.url, detail: 'auto' } as const),
  );
  return [{ role, content: parts }];
}

function assistantItems(message: AssistantMessage, model: string) {
  const details = (message.reasoning_details ?? []).filter(
    (detail) => detail.format === DETAIL_FORMAT && detail.model === model,
  );
  const phase = details.flatMap(phaseOf).at(-1);
  const output: ResponseInputItem[] = [
    ...(message.content ? [{ role: 'assistant', content: message.content, ...phase } as const] : []),
    ...(message.tool_calls ?? []).map(
      (call) => ({ type: 'function_call', call_id: call.id, ...call.function }) as const,
    ),
  ];
  // Reasoning with nothing after it is refused.
  if (output.length === 0) return [];
  return [...details.flatMap(reasoningItem), ...output];
}
