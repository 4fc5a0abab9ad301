import type { Limits } from '../options.js';
import { RelayError } from '../relay-error.js';

const BUSY_RETRY_SECONDS = 2;

/** A refusal at one of the relay's limits, which its owner should hear of. */
export class LimitError extends RelayError {
  constructor(
    readonly limit: keyof Limits,
    ...error: ConstructorParameters<typeof RelayError>
  ) {
    super(...error);
  }
}

/** The widget sends the request again by itself, after `seconds`. */
export const tryAgain = (limit: keyof Limits, message: string, seconds = BUSY_RETRY_SECONDS) =>
  new LimitError(limit, 429, 'rate_limit_exceeded', message, seconds);

/** The widget sends the request again with less history. */
export const tooLong = (limit: keyof Limits, size: string) =>
  new LimitError(
    limit,
    400,
    'context_length_exceeded',
    `The conversation exceeds the context window of ${size}.`,
  );
