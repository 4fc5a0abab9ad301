// The providers' SDKs share one design, so they are set up and called in the same way.
import OpenAI from 'openai';
import { readErrorBody } from '../../shared/provider-failure.js';
import type { Settings } from '../settings.js';
import { MAX_TIMER_MS } from '../within.js';
import { UnreachableError, UpstreamError } from './error.js';
import type { BodyReader, Transport } from './transport.js';

/** Posts to the provider. It throws an `UpstreamError` for a failing status. */
export type Post = (path: string, body: object, signal: AbortSignal) => Promise<BodyReader>;

interface SdkClient {
  post(
    path: string,
    options: { body: string; headers: Record<string, string>; signal: AbortSignal },
  ): { asResponse(): Promise<Response> };
}

interface SdkErrors {
  APIConnectionError: new (...args: never[]) => Error;
}

const JSON_TYPE = { 'content-type': 'application/json' };

/** An SDK takes only a `Response` from its `fetch`, so a reply's body is passed beside an empty one. */
const readers = new WeakMap<Response, BodyReader>();

export const createOpenAiClient = (settings: Settings, transport: Transport) =>
  poster(new OpenAI(sdkOptions(settings, transport)), OpenAI);

/** Of the SDK's own headers only `keptHeaders` are sent: the rest can hold another account's details from the environment. */
export function sdkOptions(
  { apiKey, baseURL, extraHeaders }: Settings,
  transport: Transport,
  keptHeaders: string[] = [],
) {
  function headersFor(own: Headers) {
    const headers = new Headers({ ...JSON_TYPE, accept: 'application/json', 'user-agent': 'webmcp-chat' });
    for (const name of keptHeaders) headers.set(name, own.get(name)!);
    if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
    for (const [name, value] of Object.entries(extraHeaders ?? {})) headers.set(name, value);
    return headers;
  }

  return {
    apiKey: 'sent in the headers above',
    baseURL: baseURL.origin + baseURL.pathname,
    defaultQuery: Object.fromEntries(baseURL.searchParams),
    async fetch(url: string | URL | Request, init?: RequestInit) {
      const { status, headers, reader } = await transport(url as string, {
        headers: headersFor(new Headers(init?.headers)),
        body: init?.body as string,
        signal: init?.signal as AbortSignal,
      });
      if (status < 300) {
        const response = new Response();
        readers.set(response, reader);
        return response;
      }
      // The SDK would read a body of any size, and lose one that is not in its provider's shape.
      const body = await readErrorBody(() => reader.read());
      reader.cancel().catch(() => {});
      // Anthropic's error keeps this whole object, and OpenAI's only its `error`.
      return Response.json({ body, error: { body } }, { status, headers });
    },
    // The browser retries, where the visitor can see and cancel it, and the relay keeps its own deadline.
    maxRetries: 0,
    timeout: MAX_TIMER_MS,
    logLevel: 'off' as const,
  };
}

export function poster(client: SdkClient, { APIConnectionError }: SdkErrors): Post {
  function explain(error: Error & { status?: number; headers?: Headers; error?: { body: string } }): never {
    if (error.status && error.error) throw new UpstreamError(error.error.body, error.status, error.headers);
    throw error instanceof APIConnectionError
      ? new UnreachableError(error.message, { cause: error.cause })
      : error;
  }
  // The SDK keeps the body while it waits, and text takes far less memory than objects can.
  return (path, body, signal) =>
    client
      .post(path, { body: JSON.stringify(body), headers: JSON_TYPE, signal })
      .asResponse()
      .then((response) => readers.get(response)!, explain);
}
