import type { PageEvent } from '../shared/analytics.js';
import type { McpServer, ServerTool } from './tools/options.js';
import type { Api, ProviderName } from './upstream/presets.js';

/** Each is a positive whole number, or `Infinity` for no limit. */
export interface Limits {
  /** For each visitor. One turn takes up to 20 requests, and one address may be a whole office. */
  requestsPerMinute: number;
  /** Replies in progress for each visitor. */
  concurrentPerVisitor: number;
  /** Replies in progress in this process. */
  concurrent: number;
  /** Input and output tokens for the whole site. What is spent refills steadily, at this much a day. */
  tokensPerDay: number;
  /** The same for each visitor. By default 5% of `tokensPerDay`, and waived where visitors cannot be told apart. */
  tokensPerVisitorPerDay: number;
  /** For one reply, reasoning included. */
  maxOutputTokens: number;
  maxInputCharacters: number;
  maxBodyBytes: number;
  /** How long a request's body may take to arrive. */
  maxUploadSeconds: number;
  maxReplySeconds: number;
  /** How long the provider may send nothing. The relay's keep-alives hide that from the widget. */
  maxSilenceSeconds: number;
  /** For one call of a server tool. */
  maxToolSeconds: number;
  /** Visitors' sessions with MCP servers over HTTP, in this process. */
  mcpSessions: number;
  /** The same over stdio, where each is a process. */
  mcpProcesses: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = {
  requestsPerMinute: 600,
  concurrentPerVisitor: 40,
  concurrent: 1000,
  tokensPerDay: 10_000_000,
  tokensPerVisitorPerDay: 500_000,
  maxOutputTokens: 25_000,
  maxInputCharacters: 1_000_000,
  maxBodyBytes: 8 * 1024 * 1024,
  maxUploadSeconds: 60,
  maxReplySeconds: 900,
  maxSilenceSeconds: 270,
  maxToolSeconds: 120,
  mcpSessions: 500,
  mcpProcesses: 10,
};

/** Enough for a long task, however small the site's budget is. */
export const MIN_VISITOR_TOKENS = 200_000;

/** What the server knows about a request and a Fetch `Request` does not. */
export interface RequestContext {
  /** The IP address of the other end of the connection. */
  address?: string | undefined;
  /** Keeps an edge runtime alive while a reply is accounted for. */
  waitUntil?: (work: Promise<unknown>) => void;
  /** Under `toNodeListener`: Node's request, with whatever earlier middleware put on it. */
  nodeRequest?: unknown;
}

export type ChatHandler = (request: Request, context?: RequestContext) => Promise<Response>;

export interface Relay extends ChatHandler {
  /** Ends its MCP sessions and their processes. */
  close(): Promise<void>;
}

/** A user's id or `true` admits the request, a `Response` is sent as it is, and anything falsy gives 401. */
export type Authorization = string | number | boolean | Response | null | undefined;

export interface UsageReport {
  /** As `authorize` named them. */
  user: string | undefined;
  address: string | undefined;
  model: string;
  inputTokens: number;
  /** The part of `inputTokens` that the provider read from its cache. */
  cachedTokens: number;
  /** The part of `inputTokens` that it wrote to its cache. */
  cacheWriteTokens: number;
  outputTokens: number;
  /** True when the provider gave no counts, as after a hang-up. */
  estimated: boolean;
  /** From `prices`, or else the provider's own figure if it gives one. */
  cost: number | undefined;
  outcome: 'completed' | 'aborted' | 'failed';
  durationMs: number;
}

export interface ChatHandlerOptions {
  /** Optional only for a server of your own. */
  apiKey?: string | undefined;
  /** Required. It admits `undefined` so that an environment variable can be passed as it is. */
  model: string | undefined;
  baseURL?: string | undefined;
  /** By default it is recognised from `baseURL` or the key. With an unknown key and no `baseURL`, it is required. */
  provider?: ProviderName | undefined;
  /** By default `responses` for OpenAI and Azure, `messages` for Anthropic, and `chat` for the rest. */
  api?: Api | undefined;
  /** With these set, nothing from a client has the system role. A function is called for each request. */
  instructions?:
    string | ((user: string | undefined, request: Request) => string | Promise<string>) | undefined;
  /** Tools that run here, for a widget with `server-tools`. */
  tools?: readonly ServerTool[] | undefined;
  /** MCP servers by name, each with the `tools` of it that visitors may call. */
  mcpServers?: Record<string, McpServer> | undefined;
  /** Origins that may call the relay, besides its own. */
  allowedOrigins?: string | readonly string[] | undefined;
  /** Runs before the body is read. Limits follow the id that it returns. */
  authorize?: (request: Request, context: RequestContext) => Authorization | Promise<Authorization>;
  limits?: Partial<Limits> | undefined;
  /**
   * How many proxies of yours append to `X-Forwarded-For`, or the header in which yours puts the address.
   * By default, proxies at a loopback or private address are believed. With `false`, none is.
   */
  trustProxy?: boolean | number | string | undefined;
  /** An `ioredis` or `redis` client, through which copies of the relay share their limits. */
  redis?: object | undefined;
  /** Called once for each request that was sent to the provider. */
  onUsage?: ((usage: UsageReport) => unknown) | undefined;
  /** Called for each failed call and rating that an element with `analytics` reports. */
  onEvent?:
    | ((event: PageEvent & { user?: string | undefined; conversationId?: string | undefined }) => unknown)
    | undefined;
  /** Emits an OpenTelemetry span for each request to the provider and each tool call. Only with `'content'` does it hold messages. */
  tracing?: boolean | 'content' | undefined;
  /** For a million tokens, in any currency. */
  prices?: { input: number; output: number; cachedInput?: number; cacheWrite?: number } | undefined;
  /** More fields for each request to the provider, such as `temperature`. */
  extraBody?: Record<string, unknown> | undefined;
  /** More headers for each request to the provider, such as `anthropic-workspace-id`. */
  extraHeaders?: Record<string, string> | undefined;
  /** Gets warnings and the provider's errors, with the key removed. The default is `console.warn`. */
  log?: ((message: string) => void) | undefined;
  fetch?: typeof fetch | undefined;
}
