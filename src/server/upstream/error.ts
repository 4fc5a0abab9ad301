import { classifyFailure, type ProviderFailure } from '../../shared/provider-failure.js';
import { RelayError } from '../relay-error.js';

/** The provider gave no answer at all. */
export class UnreachableError extends Error {}

/** A failure that the provider itself reported. */
export class UpstreamError extends Error {
  override readonly name = 'UpstreamError';
  readonly failure: ProviderFailure;

  constructor(
    body: object | string,
    /** Absent for a failure within a stream. */
    readonly httpStatus?: number,
    headers?: Headers,
  ) {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const failure = classifyFailure(text, httpStatus, headers);
    // The log gets this message. The body itself may quote the conversation.
    super([failure.code, failure.message].filter(Boolean).join(': '));
    this.failure = failure;
  }
}

/**
 * What a visitor may know of a failure. The provider's words can name the owner's account, hosts or part of the key,
 * so they pass only where the request itself was at fault.
 */
export function publicError(error: unknown, redact: (text: string) => string): RelayError {
  if (error instanceof RelayError) return error;
  if (error instanceof UnreachableError)
    return new RelayError(502, 'upstream_unreachable', 'The model could not be reached.');
  if (!(error instanceof UpstreamError))
    return new RelayError(502, 'upstream_interrupted', "The model's reply was cut off.");

  const { cause, status, message, code = 'invalid_request', wait } = error.failure;
  const retryAfter = wait === undefined ? undefined : wait / 1000;
  const quote = (text: string) => redact(text).slice(0, 500);
  switch (cause) {
    case 'quota':
      return new RelayError(429, 'insufficient_quota', "The assistant's credit with its provider is spent.");
    case 'rate-limit':
      return new RelayError(
        429,
        'rate_limit_exceeded',
        'The model is getting too many requests.',
        retryAfter,
      );
    case 'overflow':
      return new RelayError(
        400,
        'context_length_exceeded',
        'The conversation exceeds the context window of the model.',
      );
    case 'no-images':
      return new RelayError(400, 'invalid_request', 'The model takes no images.');
    case 'filtered':
      return new RelayError(400, 'content_filter', "The provider's content filter refused the request.");
    case 'malformed-call':
      return new RelayError(400, 'tool_use_failed', quote(message));
    case 'timeout':
    case 'server':
      return new RelayError(
        [503, 529].includes(status) ? 503 : 502,
        'upstream_error',
        'The model failed to answer.',
        retryAfter,
      );
    case 'rejected':
      if (status === 400 || status === 422)
        return new RelayError(400, quote(code), quote(message) || 'The model refused the request.');
  }
  // Not 401, which would tell the visitor to sign in, nor a 5xx, which would be retried in vain.
  return new RelayError(
    424,
    'upstream_refused',
    "The provider refused the relay's key, model or URL. Its log has details.",
  );
}
