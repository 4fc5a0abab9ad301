import type { ProviderFailure } from '../../shared/provider-failure.js';
import type { ChatRequest, Message } from '../chat-request.js';
import type { Api, RequestRules } from './presets.js';

/** An output cap that nearly every model and plan has room for. */
const SMALL_OUTPUT_CAP = 4096;
const NO_THINKING = /adaptive thinking is not supported|^thinking\b.*adaptive/i;

/** How to change a request that the provider refused. */
export interface Remedy {
  messages?: Message[];
  /** For this request only. */
  once?: Partial<RequestRules>;
  /** For later requests too, if this one is then accepted. */
  always?: Partial<RequestRules>;
}

/** `chosenApi` is the owner's own choice, which is never overruled. */
export function remedyFor(
  failure: ProviderFailure,
  { messages }: ChatRequest,
  rules: RequestRules,
  chosenApi: Api | undefined,
): Remedy | undefined {
  if (failure.cause !== 'rejected') return lowerOutputCap(failure, rules.maxOutputTokens);
  if (rules.api === 'messages' && !rules.refusesThinking && NO_THINKING.test(failure.message))
    return { always: { refusesThinking: true } };
  // Signed reasoning goes stale when the tools or the key change, and would then fail every later request.
  const hasSignedReasoning = messages.some(
    (message) => message.role === 'assistant' && message.reasoning_details,
  );
  if (hasSignedReasoning && failure.complaints.includes('replay'))
    return { messages: messages.map((message) => ({ ...message, reasoning_details: undefined })) };
  const always = rules.api === 'chat' && gatewayRules(failure, rules, chosenApi);
  return always ? { always } : lowerOutputCap(failure, rules.maxOutputTokens);
}

function lowerOutputCap(failure: ProviderFailure, cap: number): Remedy | undefined {
  if (cap === Infinity) return undefined;
  if (failure.cause === 'output-cap') {
    // The refusal names the model's own maximum, in words that differ from provider to provider.
    const numbers = (failure.message.slice(0, 500).match(/\b\d{3,}\b/g) ?? []).map(Number);
    const lower = numbers.filter((number) => number >= 512 && number < cap);
    const maxOutputTokens = lower.length ? Math.max(...lower) : SMALL_OUTPUT_CAP;
    return maxOutputTokens < cap ? { always: { maxOutputTokens } } : undefined;
  }
  // Many providers count the whole cap against the context, the credit or a limit per minute.
  const mayFit = failure.status < 500 && failure.complaints.includes('outputCap');
  return mayFit && cap > SMALL_OUTPUT_CAP ? { once: { maxOutputTokens: SMALL_OUTPUT_CAP } } : undefined;
}

/**
 * A gateway's refusal can show which provider is behind it. This goes by the field that the refusal names, not by
 * its words, in which a client could have had anything quoted.
 */
function gatewayRules(
  { param, code, message }: ProviderFailure,
  rules: RequestRules,
  chosenApi: Api | undefined,
): Partial<RequestRules> | undefined {
  if (param === 'reasoning_effort' && !chosenApi) return { api: 'responses' };
  if (param === 'max_tokens' && code === 'unsupported_parameter' && rules.outputCapField === param)
    return { outputCapField: 'max_completion_tokens' };
  const refusesUsage = param === 'stream_options' || message.includes('"loc":["body","stream_options"');
  return refusesUsage && rules.askUsage ? { askUsage: false } : undefined;
}
