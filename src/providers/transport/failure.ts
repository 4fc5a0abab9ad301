/** Turns a failed response into a `ProviderError`. Loaded only when one fails. */
import type { FailureKind } from '../../agent/conversation.js';
import { ProviderError } from '../../agent/provider.js';
import type { FailedFinish } from '../../shared/finish-reason.js';
import { classifyFailure } from '../../shared/provider-failure.js';
import { parseJson } from '../../shared/values.js';
import { cutOff, RequestError } from './retry.js';

export { readErrorBody } from '../../shared/provider-failure.js';

const LONGEST_WAIT = 60_000;

/** How a response with a good status ended. */
export interface Ending {
  /** It was marked as complete, and nothing is missing. */
  whole: boolean;
  /** An error event, as it came. */
  error?: string;
  /** A finish reason that means failure. */
  finish?: { failure: FailedFinish; reason: string };
  /** Its text, unless it was a stream of events. */
  body?: string;
}

/** Says why a response with a good status held no usable reply. */
export function failedReply({ error, finish, body, whole }: Ending, url: string): ProviderError {
  if (error !== undefined) return reportedError(error, url);
  switch (finish?.failure) {
    case 'length':
      return cutOff('The reply reached the length limit.');
    case 'filtered':
      return new ProviderError('filtered', "The provider's content filter stopped the reply.");
    case 'malformed-call':
      return malformedCall(`The model wrote a malformed tool call (${finish.reason}).`);
    case 'server':
      return new RequestError('server', `The model stopped early (${finish.reason}).`, { transient: true });
  }
  if (whole || body === '') return new ProviderError('empty', 'The model sent an empty reply.');
  const isPartial = body === undefined || (/^\s*(:|\{|data|event)/.test(body) && !parseJson(body));
  if (isPartial) return cutOff();
  const sent = /^\s*</.test(body) ? 'a web page' : body.slice(0, 100);
  return new ProviderError('setup', notAnEndpoint(url, `it sent ${sent}`));
}

const malformedCall = (message: string) =>
  new RequestError('server', message, { transient: true, malformedCall: true });

const notAnEndpoint = (url: string, why: string) =>
  `${url} gave no chat reply (${why}). Set endpoint to the base URL of a relay or of a Chat Completions API, ` +
  'and model to one that it serves. For an AI SDK or AG-UI route, set protocol, and endpoint to its whole URL.';

/** The relay's codes for failures that a retry would not cure: a wait of minutes, its own settings, a broken stream. */
const RELAY_CODES = new Map<string | undefined, FailureKind>([
  ['upstream_timeout', 'timeout'],
  ['upstream_refused', 'setup'],
  ['upstream_interrupted', 'cut-off'],
]);

/** `response` is given for a failing status, and left out for an error event. */
export function reportedError(body: string, url: string, response?: Response): ProviderError {
  const failure = classifyFailure(body, response?.status, response?.headers);
  const { cause, code, complaints, wait = 0 } = failure;
  const message = failure.message.slice(0, 500) || `HTTP ${failure.status}`;
  const relayKind = RELAY_CODES.get(code);
  if (relayKind) return new ProviderError(relayKind, message);

  switch (cause) {
    case 'malformed-call':
      return malformedCall(message);
    case 'not-found':
      return new RequestError('setup', notAnEndpoint(url, message), { complaints });
    case 'output-cap':
      return new ProviderError('rejected', message);
    case 'no-images':
    case 'rejected':
      // Groq says only that content must be a string, so any refusal may be about images.
      return new RequestError('rejected', message, { complaints: [...complaints, 'images'] });
    case 'rate-limit':
    case 'timeout':
    case 'server': {
      if (wait > LONGEST_WAIT)
        return new ProviderError(cause, `${message} (Try again in ${Math.ceil(wait / 60_000)} min.)`);
      // llama.cpp refuses images under status 500.
      const blamesImages = cause === 'server' && complaints.includes('images');
      return new RequestError(cause, message, {
        transient: true,
        wait,
        complaints: blamesImages ? ['images'] : [],
      });
    }
    default:
      return new ProviderError(cause, message);
  }
}
