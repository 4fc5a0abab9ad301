import { APIConnectionError } from 'openai';
import { RelayError } from '../relay-error.js';

const OVERFLOW =
  /context[_ ](length|window|size)|ContextWindowExceeded|prompt is too long|input token count|too large for model|reduce the length/i;
/** Gemini reports a bad key under 400. */
const BAD_KEY = /(valid|incorrect)[ _]api[ _]key|api[ _]key[ _](not valid|invalid|expired)/i;
/** OpenRouter says this under 404, and llama.cpp and Ollama under 500. */
const NO_IMAGES = /image input/i;
/** These quote the conversation, which must not pass for the provider's own words. */
const QUOTING_FIELDS = ['failed_generation', 'flagged_input'];
const NO_CREDIT = /insufficient_quota|credit balance|insufficient (balance|credits)/i;

interface ErrorFields {
  message?: unknown;
  code?: unknown;
  type?: unknown;
  param?: unknown;
  status?: unknown;
}

/** A provider's own report of a failure, in any of their shapes: wrapped or not, in an array, or plain text. */
export class UpstreamError extends Error {
  override readonly name = 'UpstreamError';
  readonly fields: ErrorFields;
  readonly status: number | undefined;

  constructor(
    body: unknown,
    /** Absent for a failure within a stream. */
    readonly httpStatus?: number,
    readonly headers?: Headers,
  ) {
    super(
      typeof body === 'string'
        ? body
        : JSON.stringify(body, (key, value: unknown) => (QUOTING_FIELDS.includes(key) ? undefined : value)),
    );
    const outer = Object(Array.isArray(body) ? body[0] : body) as { error?: unknown };
    this.fields = typeof outer.error === 'string' ? { message: outer.error } : Object(outer.error ?? outer);
    const stated = [this.fields.code, this.fields.status]
      .map(Number)
      .find((code) => code >= 400 && code < 600);
    this.status = httpStatus ?? stated;
  }
}

/**
 * What a visitor may know of a failure. The provider's words can name the owner's account, hosts or part of the key,
 * so they pass only where the request itself was at fault.
 */
export function publicError(error: unknown, redact: (text: string) => string): RelayError {
  if (error instanceof RelayError) return error;
  if (error instanceof APIConnectionError) {
    return new RelayError(502, 'upstream_unreachable', 'The model could not be reached.');
  }
  if (!(error instanceof UpstreamError)) {
    return new RelayError(502, 'upstream_interrupted', "The model's reply was cut off.");
  }
  const { status, message: text, fields } = error;
  if (status === 402 || NO_CREDIT.test(text)) {
    return new RelayError(429, 'insufficient_quota', "The assistant's credit with its provider is spent.");
  }
  if (status === 429 || (!status && /rate_limit/.test(text))) {
    return new RelayError(
      429,
      'rate_limit_exceeded',
      'The model is getting too many requests.',
      retryAfter(error),
    );
  }
  // LiteLLM labels one overlong field as an overflow, which a shorter history would not cure.
  if (status === 413 || (OVERFLOW.test(text) && !text.includes('string too long'))) {
    return new RelayError(
      400,
      'context_length_exceeded',
      'The conversation exceeds the context window of the model.',
    );
  }
  if (NO_IMAGES.test(text)) return new RelayError(400, 'invalid_request', 'The model takes no images.');
  if (status === 403 && /moderation/i.test(text))
    return new RelayError(400, 'content_filter', "The provider's content filter refused the request.");
  // Not 401, which would tell the visitor to sign in, nor a 5xx, which would be retried in vain.
  if (
    [401, 403, 404, 405].includes(status ?? 0) ||
    BAD_KEY.test(text) ||
    fields.code === 'model_not_found' ||
    fields.code === 'web_page'
  ) {
    return new RelayError(
      424,
      'upstream_refused',
      "The provider refused the relay's key, model or URL. Its log has details.",
    );
  }
  if (status === 400 || status === 422 || (!status && fields.type === 'invalid_request_error')) {
    const words = typeof fields.message === 'string' ? fields.message : 'The model refused the request.';
    const code = typeof fields.code === 'string' ? fields.code : 'invalid_request';
    return new RelayError(400, redact(code), redact(words).slice(0, 500));
  }
  const overloaded = status === 503 || status === 529;
  return new RelayError(
    overloaded ? 503 : 502,
    'upstream_error',
    'The model failed to answer.',
    retryAfter(error),
  );
}

function retryAfter({ headers, message }: UpstreamError): number | undefined {
  const header = headers?.get('retry-after') ?? '';
  return [
    Number.parseFloat(headers?.get('retry-after-ms') ?? '') / 1000,
    header ? Number(header) : NaN,
    (Date.parse(header) - Date.now()) / 1000,
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(message)?.[1]),
  ].find(Number.isFinite);
}
