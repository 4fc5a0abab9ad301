import type { FailureKind, Json } from '../../agent/conversation.js';
import { ProviderError } from '../../agent/provider.js';
import { isObject, parseJson } from '../../shared/values.js';
import type { Ending } from './reply-reader.js';
import { cutOff, TransientError } from '../transport/retry.js';

const OVERFLOW =
  /context.?(window|length|size)|prompt is too long|input token count|too large for model|reduce the length/i;

/** How providers word their refusal of fields or call ids that an earlier reply asked us to return. */
const REPLAY_REFUSED = /reasoning|thinking|signature|extra_content|encrypted|call id|'rs_/i;

const LONGEST_WAIT = 60_000;

const KINDS: Record<number, FailureKind> = {
  401: 'auth',
  402: 'quota',
  403: 'auth',
  404: 'setup',
  405: 'setup',
  408: 'timeout',
  409: 'server',
  413: 'overflow',
  429: 'rate-limit',
  501: 'setup',
  504: 'timeout',
};

/** Says why a response held no usable reply. Loaded only when one fails. */
export function failureOf(
  { error, reason, body, whole }: Ending,
  response: Response,
  url: string,
): ProviderError {
  if (!response.ok || error !== undefined) return reportedError(error ?? body!, response, url);
  if (reason) {
    if (/length|max_tokens|exceed/i.test(reason)) return cutOff('The reply reached the length limit.');
    return /filter|safety|recitation|prohibit|block/i.test(reason)
      ? new ProviderError('filtered', "The provider's content filter stopped the reply.")
      : new TransientError('server', `The model stopped early (${reason}).`);
  }
  if (whole || body === '') return new ProviderError('empty', 'The model sent an empty reply.');
  const isPartial = body === undefined || (/^\s*(:|\{|data|event)/.test(body) && !parseJson(body));
  if (isPartial) return cutOff();
  return notAnEndpoint(url, /^\s*</.test(body) ? 'it sent a web page' : `it sent ${body.slice(0, 100)}`);
}

const notAnEndpoint = (url: string, why: string) =>
  new ProviderError(
    'setup',
    `${url} gave no chat reply (${why}). Set endpoint to the base URL of a relay or of a Chat Completions API, ` +
      'and model to one that it serves.',
  );

/** Reads an error in any provider's shape, whether it came as the body or as an event under status 200. */
function reportedError(text: string, { ok, status, headers }: Response, url: string): ProviderError {
  const body = [parseJson(text)].flat()[0];
  const error: Json = isObject(body) ? (body.error ?? body) : /^\s*</.test(text) ? '' : text;
  const {
    detail = error,
    message = detail,
    code,
    type,
    metadata,
    status: stated,
  } = isObject(error) ? error : {};
  const said = (isObject(metadata) && metadata.raw) || (message ?? '');
  const words = (typeof said === 'string' ? said : JSON.stringify(said)).trim().slice(0, 500);
  if (ok) status = [code, stated].map(Number).find((number) => number >= 400 && number < 600) ?? 500;

  const kind = kindOf(status, JSON.stringify([code, type, words]));
  const cause = words || `HTTP ${status}`;
  // Our relay's codes for a fault in its own settings, a wait of minutes, and a stream that broke off behind it.
  if (code === 'upstream_timeout') return new ProviderError('timeout', cause);
  if (code === 'upstream_refused') return new ProviderError('setup', cause);
  if (code === 'upstream_interrupted') return cutOff(cause);
  if (kind === 'setup') return notAnEndpoint(url, cause);
  if (!['rate-limit', 'server', 'timeout'].includes(kind)) return new ProviderError(kind, cause);

  const wait = askedWait(headers, text);
  if (wait > LONGEST_WAIT)
    return new ProviderError(kind, `${cause} (Try again in ${Math.ceil(wait / 60_000)} min.)`);
  return Object.assign(new TransientError(kind, cause), { wait });
}

function askedWait(headers: Headers, text: string): number {
  const after = headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s/.exec(text)?.[1] ?? '0';
  const wait = isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number(headers.get('retry-after-ms')) || wait || 0;
}

/** Which optional parts of a request a failure may be about. */
export function suspects({ kind, message }: ProviderError): Record<'usage' | 'replay' | 'images', boolean> {
  const isRefusal = kind === 'rejected' || kind === 'setup';
  return {
    usage: isRefusal && message.includes('stream_options'),
    replay: isRefusal && REPLAY_REFUSED.test(message),
    // Groq says only that content must be a string, so no wording is asked for. llama.cpp refuses under 500.
    images:
      kind === 'rejected' || ((isRefusal || kind === 'server') && /image|\bvision|multimodal/i.test(message)),
  };
}

function kindOf(status: number, clues: string): FailureKind {
  if (/insufficient_quota|credit balance/.test(clues)) return 'quota';
  // Groq blames the request for a call that the model wrote badly. Another try may go well.
  if (clues.includes('tool_use_failed')) return 'server';
  if (/content_filter|requires moderation/.test(clues)) return 'filtered';
  // LiteLLM labels one overlong field as an overflow, which a shorter history would not cure.
  if (status !== 429 && OVERFLOW.test(clues) && !clues.includes('string too long')) return 'overflow';
  return KINDS[status] ?? (status < 500 ? 'rejected' : 'server');
}
