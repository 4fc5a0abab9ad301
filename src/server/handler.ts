import { conversationOf, EVENTS_PATH } from '../shared/analytics.js';
import { CALL_PATH, LIST_PATH } from '../shared/server-tools.js';
import { parseChatRequest } from './chat-request.js';
import { LimitError } from './limits/limit-error.js';
import { createLimiter, type Pass } from './limits/limiter.js';
import { visitorIdentifier } from './limits/visitor.js';
import { budgetTokens } from './meter.js';
import type { ChatHandler, ChatHandlerOptions, Relay, RequestContext } from './options.js';
import { corsHeaders } from './origin.js';
import { parsePageEvents } from './page-events.js';
import { describeError, RelayError } from './relay-error.js';
import { reply, type Exchange } from './reply.js';
import { readJson } from './request-body.js';
import { readSettings, SettingError } from './settings.js';
import { throttledLog } from './throttled-log.js';
import type { StdioLauncher } from './tools/mcp-session.js';
import { createUpstream } from './upstream/index.js';
import { fetchTransport, type Transport } from './upstream/transport.js';

const CHAT_PATH = '/chat/completions';

/** Which of the relay's routes a path is, under any prefix. */
export const routeOf = (path: string) =>
  [CHAT_PATH, LIST_PATH, CALL_PATH, EVENTS_PATH].find(
    (route) => path.endsWith(route) || path.endsWith(`${route}/`),
  );

/** The relay, as a Fetch handler. It throws a `SettingError` for a bad option. */
export const createChatHandler = (options: ChatHandlerOptions): Relay => createRelay(options);

/** What Node has and an edge runtime lacks. */
interface Runtime {
  launch?: StdioLauncher;
  transport?: Transport;
}

export function createRelay(options: ChatHandlerOptions, { launch, transport }: Runtime = {}): Relay {
  const settings = readSettings(options);
  for (const [name, { command }] of Object.entries(settings.mcpServers)) {
    if (command && !launch)
      throw new SettingError(`mcpServers.${name}.command`, 'needs Node. On this runtime, give a url.');
  }
  const { limits, model, prices, authorize = () => true, log } = settings;
  const identify = visitorIdentifier(settings);
  const admit = createLimiter(settings);
  const upstream = createUpstream(
    settings,
    transport && !settings.fetch ? transport : fetchTransport(settings.fetch),
  );
  const announce = throttledLog(log);

  const loadTools = async () => (await import('./tools/index.js')).createToolRoutes(settings, launch);
  let toolRoutes: ReturnType<typeof loadTools> | undefined;

  async function instructionsFor(user: string | undefined, request: Request) {
    const { instructions } = settings;
    if (typeof instructions !== 'function') return instructions;
    const text = await instructions(user, request);
    // Without any, a client's own system message would get the system role.
    if (typeof text !== 'string' || !text.trim()) throw new TypeError('instructions must return text.');
    return text;
  }

  async function callHook(name: string, call: () => unknown) {
    try {
      await call();
    } catch (error) {
      log(`${name} failed: ${describeError(error)}`);
    }
  }

  async function takeEvents(request: Request, user: string | undefined, pass: Pass) {
    const events = parsePageEvents(await readJson(request, limits, (bytes) => pass.holdBytes(bytes)));
    const conversationId = conversationOf(request);
    for (const event of events)
      await callHook('onEvent', () => settings.onEvent?.({ ...event, user, conversationId }));
    return new Response(null, { status: 204 });
  }

  async function answer(request: Request, context: RequestContext): Promise<Response> {
    const route = routeOf(new URL(request.url).pathname);
    if (!route) {
      throw new RelayError(
        404,
        'not_found',
        'The relay answers only at {endpoint}/chat/completions and /chat/page-events, and under {endpoint}/server-tools/.',
      );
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

    if (route === EVENTS_PATH) {
      const pass = await admit(visitor);
      return takeEvents(request, visitor.user, pass).finally(() => pass.close(0));
    }
    if (route !== CHAT_PATH) {
      const tools = await (toolRoutes ??= loadTools());
      const pass = await admit(visitor);
      const response =
        route === LIST_PATH ? tools.list(context) : tools.call(request, context, visitor, pass);
      return response.finally(() => pass.close(0));
    }

    const tracing = settings.tracing ? await import('./tracing.js') : undefined;
    const pass = await admit(visitor);
    let chat, reservation;
    try {
      const body = await readJson(request, limits, (bytes) => pass.holdBytes(bytes));
      chat = {
        ...parseChatRequest(body, limits),
        instructions: await instructionsFor(visitor.user, request),
      };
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
      const reported = callHook('onUsage', () => settings.onUsage?.(usage));
      context.waitUntil?.(Promise.all([closed, reported]));
      return closed;
    };
    return reply({ chat, request, reservation, settle, span }, span?.observe(upstream) ?? upstream, settings);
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

  const handler: ChatHandler = async (request, context) => {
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
  return Object.assign(handler, { close: async () => (await toolRoutes)?.close() });
}

/** Not `instanceof`: some servers replace the global class. */
const isResponse = (value: unknown): value is Response => typeof Object(value).arrayBuffer === 'function';
