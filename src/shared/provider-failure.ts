/** Reads and classifies a provider's error. The browser and the relay both act on this one verdict. */
import { isObject, type Json, type JsonObject } from './values.js';

export type FailureCause =
  | 'auth'
  | 'quota'
  | 'rate-limit'
  | 'timeout'
  /** The URL or the model does not exist. */
  | 'not-found'
  /** The request does not fit the model's context. */
  | 'overflow'
  /** The request allows more output tokens than the model can ever write. */
  | 'output-cap'
  /** The provider could not parse a tool call that the model wrote. */
  | 'malformed-call'
  | 'filtered'
  | 'no-images'
  /** Any other fault of the request. */
  | 'rejected'
  | 'server';

export interface ProviderFailure {
  cause: FailureCause;
  /** The HTTP status, or the one that an error inside a stream stands for. */
  status: number;
  /** The provider's own words. May be empty. */
  message: string;
  code?: string;
  /** The request field that the provider blames. */
  param?: string;
  /** How long the provider asks us to wait, in milliseconds. */
  wait?: number;
  /** The parts of the request that the message may be about. */
  complaints: Complaint[];
}

/** Characters of an error's body that are read. The rest is dropped. */
export const ERROR_BODY_LIMIT = 256_000;

/** These quote the conversation, which must not pass for the provider's own words. */
const QUOTING_FIELDS = ['failed_generation', 'flagged_input', 'input'];

const NO_CREDIT =
  /insufficient.(quota|balance|credits)|credit.balance|spend_limit|usage_limit_exceeded|API usage limits/i;
const OVERFLOW =
  /context.?(window|length|size|limit)|(prompt|input) (is )?too long|maximum prompt length|input token count|model token limit|too large for model|reduce the length|request too large/i;
const OUTPUT_CAP = /max_?(completion|output|new)?_?tokens/i;
const TOO_HIGH = /less than or equal|<=|at most|range|too large|greater than|exceeds|maximum allowed/i;
/** Gemini reports a bad key under status 400. */
const BAD_KEY = /(valid|incorrect).api.key|api.key.(not valid|invalid|expired)/i;

/** How providers word a refusal that a changed request can avoid. */
const COMPLAINTS = {
  /** `stream_options` is unknown to it. */
  usage: /stream_options/,
  /** DeepSeek wants `reasoning_content` on every assistant message. */
  missingReasoning: /reasoning_content.{0,40}(passed back|missing)|missing.{0,3}reasoning_content/i,
  /** Reasoning, signatures or call ids from earlier replies. */
  replay: /reasoning|thinking|signature|extra_content|encrypted|'rs_|call.id|(tool_use|\])\.id/i,
  /** Azure limits the length of a tool's description. */
  descriptions: /description/,
  images: /image|\bvision|multimodal/i,
  /** The output cap, which may count against the context, the credit that is left or a limit per minute. */
  outputCap: /max_?\w{0,11}tokens|output tokens|(the|or) (completion|output)|\(requested:|tokens per min/i,
};

export type Complaint = keyof typeof COMPLAINTS;

const CAUSE_BY_STATUS: Record<number, FailureCause> = {
  401: 'auth',
  403: 'auth',
  404: 'not-found',
  405: 'not-found',
  408: 'timeout',
  409: 'server',
  413: 'overflow',
  501: 'not-found',
  504: 'timeout',
};

/** `body` is an error in any provider's shape. `httpStatus` is left out for an error inside a stream. */
export function classifyFailure(body: string, httpStatus?: number, headers?: Headers): ProviderFailure {
  const error = unwrap(body.slice(0, ERROR_BODY_LIMIT));
  const { code, param, metadata } = error;
  // OpenRouter puts the words of the provider behind it in `metadata.raw`.
  const words = (isObject(metadata) && metadata.raw) || (error.message ?? error.detail ?? error);
  const message = (typeof words === 'string' ? words : JSON.stringify(words)).trim();
  const clues = JSON.stringify(error);
  const status = httpStatus ?? statedStatus(error, clues);
  return {
    cause: causeOf(status, message, clues),
    status,
    message,
    code: typeof code === 'string' ? code : undefined,
    param: typeof param === 'string' ? param : undefined,
    wait: askedWait(clues, headers),
    complaints: (Object.keys(COMPLAINTS) as Complaint[]).filter((name) => COMPLAINTS[name].test(message)),
  };
}

/** Errors come wrapped in `error` or not, in an array, or as plain text. A web page says nothing useful. */
function unwrap(body: string): JsonObject {
  let value: Json | undefined;
  try {
    [value] = [JSON.parse(body, (key, part) => (QUOTING_FIELDS.includes(key) ? undefined : part))].flat();
  } catch {
    // It is plain text.
  }
  const error = isObject(value) ? (value.error ?? value) : /^\s*</.test(body) ? '' : body;
  return isObject(error) ? error : { message: error };
}

function statedStatus({ code, status, status_code, type }: JsonObject, clues: string): number {
  const stated = [code, status, status_code].map(Number).find((number) => number >= 400 && number < 600);
  return stated ?? (clues.includes('rate_limit') ? 429 : type === 'invalid_request_error' ? 400 : 500);
}

/** The wording comes before the status, because providers and gateways disagree on statuses. */
function causeOf(status: number, message: string, clues: string): FailureCause {
  if (clues.includes('tool_use_failed')) return 'malformed-call';
  // OpenRouter's 402 for credit that requests in progress have reserved. It passes when they end.
  if (clues.includes('in_flight_budget')) return 'rate-limit';
  if (status === 402 || NO_CREDIT.test(clues)) return 'quota';
  // No wait helps a request that is larger than a whole minute's allowance.
  if (status === 429) return /request too large/i.test(message) ? 'overflow' : 'rate-limit';
  if (/content_filter|moderation/.test(clues) && status < 500) return 'filtered';
  // Groq's refusal of an output cap mentions the context window. Only a real overflow mentions the input.
  if (OUTPUT_CAP.test(message) && TOO_HIGH.test(message) && !/input|prompt|messages/i.test(message))
    return 'output-cap';
  // LiteLLM labels one overlong field as an overflow, which a shorter history would not cure.
  if (OVERFLOW.test(clues) && !clues.includes('string too long')) return 'overflow';
  // OpenRouter says this under 404, and llama.cpp and Ollama under 500.
  if (/image input/i.test(clues)) return 'no-images';
  if (BAD_KEY.test(clues)) return 'auth';
  if (clues.includes('model_not_found')) return 'not-found';
  return CAUSE_BY_STATUS[status] ?? (status < 500 ? 'rejected' : 'server');
}

function askedWait(clues: string, headers?: Headers): number | undefined {
  const after = headers?.get('retry-after') || /"(?:retryDelay|retry-after)":"([\d.]+)/i.exec(clues)?.[1];
  return [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number(after) * 1000,
    Date.parse(after ?? '') - Date.now(),
  ].find(Number.isFinite);
}

/** Reads the start of an error's body, which may be endless. The caller closes the stream. */
export async function readErrorBody(
  read: () => Promise<{ done?: boolean; value?: Uint8Array }>,
): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  try {
    while (text.length < ERROR_BODY_LIMIT) {
      const { done, value } = await read();
      if (done) break;
      text += decoder.decode(value, { stream: true });
    }
  } catch {
    // The status still says what went wrong.
  }
  return text.slice(0, ERROR_BODY_LIMIT);
}
