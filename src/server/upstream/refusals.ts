import type { Message } from '../chat-request.js';
import type { Api, Rules } from './presets.js';
import type { UpstreamError } from './error.js';

const isRefusal = ({ status }: UpstreamError) => status === 400 || status === 422;

/**
 * The rules to try next, where a gateway's refusal shows what is behind it. It goes by the field that the refusal
 * names, not by its words, in which a client could have had anything quoted.
 */
export function adaptRules(
  error: UpstreamError,
  rules: Rules,
  chosenApi: Api | undefined,
): Rules | undefined {
  if (!isRefusal(error) || rules.api !== 'chat') return undefined;
  const { param, code } = error.fields;
  if (param === 'reasoning_effort' && !chosenApi) return { ...rules, api: 'responses' };
  if (param === 'max_tokens' && code === 'unsupported_parameter' && rules.outputCap === param) {
    return { ...rules, outputCap: 'max_completion_tokens' };
  }
  const refusesUsage = param === 'stream_options' || /"loc":\["body","stream_options"/.test(error.message);
  return refusesUsage && rules.askUsage ? { ...rules, askUsage: false } : undefined;
}

/** Signed reasoning goes stale when the tools or the key change, and would then fail every later request. */
export function withoutStaleReasoning(error: UpstreamError, messages: Message[]): Message[] | undefined {
  if (!isRefusal(error) || !/encrypted.content|thinking|signature|reasoning/i.test(error.message))
    return undefined;
  if (!messages.some((message) => message.role === 'assistant' && message.reasoning_details))
    return undefined;
  return messages.map((message) => ({ ...message, reasoning_details: undefined }));
}
