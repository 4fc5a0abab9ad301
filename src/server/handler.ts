import { parseChatRequest } from './chat-request.js';
import { LimitError } from './limits/limit-error.js';
import { createLimiter } from './limits/limiter.js';
import { visitorIdentifier } from './limits/visitor.js';
import { budgetTokens } from './meter.js';
import type { ChatHandler, ChatHandlerOptions, RequestContext, UsageReport } from './options.js';
import { corsHeaders } from './origin.js';
import { describeError, RelayError } from './relay-error.js';
import { reply, type Exchange } from './reply.js';
import { readJson } from './request-body.js';
import { readSettings } from './settings.js';
import { throttledLog } from './throttled-log.js';
import { createUpstream } from './upstream/index.js';

export const isChatPath = (path: string) => /\/chat\/completions\/?$/.test(path);

/** The relay, as a Fetch handler for `POST …/chat/completions`. It throws a `SettingError` for a bad option. */
export function createChatHandler(options: ChatHandlerOptions): ChatHandler {
  const settings = readSettings(options);
  const { limits, model, prices, authorize = () => true, log } = settings;
  const identify = visitorIdentifier(settings);
  const admit = createLimiter(settings);
  const upstream = createUpstream(settings);
  const announce = throttledLog(log);

  async function report(usage: UsageReport) {
    try {
      await settings.onUsage?.(usage);
    } catch (error) {
      log(`onUsage failed: ${describeError(error)}`);
    }
  }

  async function answer(request: Request, context: RequestContext): Promise<Response> {
    if (!isChatPath(new URL(request.url).pathname)) {
      throw new RelayError(404, 'not_found', 'The relay answers only at {endpoint}/chat/completions.');
    }
    if (request.method === 'OPTIONS') return new Response(null, { status: 204 });
    if (request.method !== 'POST') throw new RelayError(405, 'method_not_allowed', 'Use POST.');

    const verdict = await authorize(request, context);
    // Copied, since the headers of a redirect or a fetched response cannot be added to.
    if (isResponse(verdict)) return new Response(verdict.body, verdict);
    if (!verdict) throw new RelayError(401, 'unauthorized', 'Sign in to use the assistant.');
    if (typeof verdict === 'object')
      throw new TypeError("authorize must return a user's id, a boolean or a Response.");
    const visitor = identify(request, context, verdict === true ? undefined : String(verdict));

    const tracing = settings.tracing ? await import('./tracing.js') : undefined;
    const pass = await admit(visitor);
    let chat, reservation;
    try {
      const body = await readJson(request, limits, (bytes) => pass.holdBytes(bytes));
      chat = parseChatRequest(body, limits);
      reservation = await pass.beginReply(chat.inputTokens, request.signal);
    } catch (error) {
      await pass.close(0);
      throw error;
    }

    const span = tracing?.startChatSpan(request, chat, settings);
    const startedAt = Date.now();
    const settle: Exchange['settle'] = ({ spending, outcome, failure, providerFailed }) => {
      const { user, address } = visitor;
      const usage = { user, address, model, ...spending, outcome, durationMs: Date.now() - startedAt };
      const closed = pass.close(providerFailed ? 0 : budgetTokens(usage, prices, limits.maxOutputTokens));
      span?.end(usage, failure);
      const reported = report(usage);
      context.waitUntil?.(Promise.all([closed, reported]));
      return closed;
    };
    return reply({ chat, request, reservation, settle }, span?.observe(upstream) ?? upstream, settings);
  }

  function refusal(error: unknown): Response {
    if (error instanceof LimitError) {
      const { limit, message } = error;
      announce(limit, `refused a request at limits.${limit} (${limits[limit]}): ${message}`);
    }
    if (error instanceof RelayError) return error.toResponse();
    log(`a request failed: ${describeError(error)}`);
    return new RelayError(500, 'relay_error', 'The relay failed. Its log has details.').toResponse();
  }

  return async (request, context) => {
    const cors = corsHeaders(request, settings.allowedOrigins);
    if (!cors) {
      // The browser hides this reply from the page, so the log is where its owner can find the cause.
      announce(
        'origin',
        `refused a page on ${request.headers.get('origin')}, which is not an allowed origin.`,
      );
      const problem =
        "This origin may not use the relay. Its owner can add it to the relay's allowed origins.";
      return new RelayError(403, 'origin_not_allowed', problem).toResponse();
    }
    const response = await answer(request, context ?? {}).catch(refusal);
    for (const [name, value] of Object.entries(cors)) response.headers.set(name, value);
    return response;
  };
}

/** Not `instanceof`: some servers replace the global class. */
const isResponse = (value: unknown): value is Response => typeof Object(value).arrayBuffer === 'function';
