import OpenAI, { type APIError, type ClientOptions } from 'openai';
import { chatBody } from './chat-body.js';
import { chatChunks } from './chat-chunks.js';
import type { ChatRequest } from '../chat-request.js';
import type { Chunk } from './chunk.js';
import { withInstructions } from './instructions.js';
import type { Rules } from './presets.js';
import { adaptRules, withoutStaleReasoning } from './refusals.js';
import { responsesBody } from './responses-body.js';
import { responsesChunks } from './responses-chunks.js';
import type { Settings } from '../settings.js';
import { UpstreamError } from './error.js';
import { upstreamEvents } from './events.js';

export type Upstream = (request: ChatRequest, signal: AbortSignal) => AsyncGenerator<Chunk>;

export const MAX_TIMER_MS = 2 ** 31 - 1;

class Client extends OpenAI {
  /** The client would add an organisation, a project and headers from the environment, whatever the provider. */
  constructor(options: ClientOptions) {
    super({ ...options, organization: null, project: null });
    this._options.defaultHeaders = options.defaultHeaders;
  }

  /** The client's own errors lose a body that is not in OpenAI's shape. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ) {
    return new UpstreamError(body ?? text ?? '', status, headers) as unknown as APIError;
  }
}

/** Gives a function that yields the provider's reply as Chat Completions chunks, whichever API it speaks. */
export function createUpstream(settings: Settings): Upstream {
  const { apiKey, baseURL } = settings;
  const client = new Client({
    apiKey: apiKey ?? 'none',
    baseURL: baseURL.origin + baseURL.pathname,
    defaultQuery: Object.fromEntries(baseURL.searchParams),
    defaultHeaders: { ...(!apiKey && { authorization: null }), ...settings.extraHeaders },
    ...(settings.fetch && { fetch: settings.fetch }),
    // The browser retries, where the visitor can see and cancel it, and the relay keeps its own deadline.
    maxRetries: 0,
    timeout: MAX_TIMER_MS,
    logLevel: 'off',
  });

  async function open(request: ChatRequest, rules: Rules, signal: AbortSignal) {
    const send = async (path: string, body: object) =>
      upstreamEvents(await client.post(path, { body, signal, stream: true }).asResponse());
    return rules.api === 'responses'
      ? responsesChunks(await send('/responses', responsesBody(request, settings, rules)), settings.model)
      : chatChunks(await send('/chat/completions', chatBody(request, settings, rules)));
  }

  let learned = settings.rules;

  /** Each second try removes its own cause, so there are few. */
  async function openAdapting(
    request: ChatRequest,
    rules: Rules,
    signal: AbortSignal,
  ): Promise<AsyncGenerator<Chunk>> {
    try {
      return await open(request, rules, signal);
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      const messages = withoutStaleReasoning(error, request.messages);
      if (messages) return openAdapting({ ...request, messages }, rules, signal);
      const adapted = adaptRules(error, rules, settings.api);
      if (!adapted) throw error;
      const before = learned;
      const chunks = await openAdapting(request, adapted, signal);
      if (learned === before) learned = adapted;
      return chunks;
    }
  }

  return async function* (request, signal) {
    const messages = withInstructions(request.messages, settings.instructions);
    yield* await openAdapting({ ...request, messages }, learned, signal);
  };
}
