import { ProviderError } from '../../agent/provider.js';
import { isOffline } from './retry.js';

export type HeadersSource = HeadersInit | (() => HeadersInit | undefined | Promise<HeadersInit | undefined>);

/** The `endpoint` setting as an absolute URL. */
export function endpointUrl(endpoint = ''): URL {
  try {
    const url = new URL(endpoint, globalThis.document?.baseURI);
    if (endpoint.trim() && /^https?:\/\/[^@/]+\//.test(url.href)) return url;
  } catch {
    // Reported below.
  }
  throw new ProviderError('setup', 'endpoint must be an http or https URL, without a login.');
}

/** One of the routes under an endpoint, which a site may have written with `/chat/completions` already. */
export function routeUrl(endpoint: URL, path: string): URL {
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/i, path);
  return url;
}

/** A URL without its query, which may hold a secret. Use this in messages and in storage. */
export const placeOf = (url: URL) => url.origin + url.pathname;

export async function readHeaders(source?: HeadersSource): Promise<Headers> {
  let given: HeadersInit | undefined;
  try {
    given = typeof source === 'function' ? await source() : source;
    const headers = new Headers(given ?? {});
    headers.set('content-type', 'application/json');
    return headers;
  } catch (error) {
    // A token refresh fails too while the network is down, and then it is worth waiting.
    if (!given && isOffline()) throw error;
    // The platform's own error would quote the value, which may be a secret.
    throw new ProviderError(
      'auth',
      `Could not read headers (${given ? 'bad name or value' : String(error)}).`,
    );
  }
}
