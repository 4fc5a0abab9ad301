import OpenAI, { APIError } from 'openai';
import { readErrorBody } from '../../shared/provider-failure.js';
import type { Settings } from '../settings.js';
import { MAX_TIMER_MS } from '../within.js';
import { UpstreamError } from './error.js';

/** Gives a function that posts to the provider. It throws an `UpstreamError` for a failing status. */
export function createClient({ apiKey, baseURL, extraHeaders, fetch: customFetch }: Settings) {
  const headers = new Headers({
    'content-type': 'application/json',
    accept: 'application/json',
    'user-agent': 'webmcp-chat',
  });
  if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
  for (const [name, value] of Object.entries(extraHeaders ?? {})) headers.set(name, value);

  const client = new OpenAI({
    apiKey: 'sent in the headers above',
    baseURL: baseURL.origin + baseURL.pathname,
    defaultQuery: Object.fromEntries(baseURL.searchParams),
    async fetch(url, init) {
      // The client's own headers can hold an OpenAI account's details from the environment, whatever the provider.
      const response = await (customFetch ?? fetch)(url, { ...init, headers: new Headers(headers) });
      if (response.ok) return response;
      // The client would read a body of any size, and lose one that is not in OpenAI's shape.
      const { status, headers: replyHeaders } = response;
      return Response.json({ error: { body: await errorBody(response) } }, { status, headers: replyHeaders });
    },
    // The browser retries, where the visitor can see and cancel it, and the relay keeps its own deadline.
    maxRetries: 0,
    timeout: MAX_TIMER_MS,
    logLevel: 'off',
  });

  return async (path: string, body: object, signal: AbortSignal): Promise<Response> => {
    try {
      return await client.post(path, { body, signal }).asResponse();
    } catch (error) {
      if (!(error instanceof APIError && error.status)) throw error;
      throw new UpstreamError((error.error as { body: string }).body, error.status, error.headers);
    }
  };
}

async function errorBody(response: Response): Promise<string> {
  const reader = response.body?.getReader();
  if (!reader) return '';
  const text = await readErrorBody(() => reader.read());
  reader.cancel().catch(() => {});
  return text;
}
