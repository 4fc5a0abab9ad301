/** What a tool on the relay gets beside its input. */
export interface ToolContext {
  /** As `authorize` named them. */
  user: string | undefined;
  /** Aborted when the visitor cancels or hangs up, and at `limits.maxToolSeconds`. */
  signal: AbortSignal;
  /** The call's id. Pass it to a service that takes one. */
  idempotencyKey: string;
  conversationId: string;
  /** For its headers. Its body has been read. */
  request: Request;
}

/** A tool that runs on the relay, in the shape of a WebMCP tool. */
export interface ServerTool {
  name: string;
  title?: string;
  description: string;
  /** A JSON Schema. The input is checked against it before `execute` is called. */
  inputSchema?: object;
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean; untrustedContentHint?: boolean };
  // oxlint-disable-next-line no-explicit-any -- The schema says what the input is.
  execute(input: any, context: ToolContext): unknown;
}

/** An entry of `mcpServers`: a `url` for Streamable HTTP, or a `command` for stdio. */
export interface McpServer {
  /** The tools that visitors may call. No other is listed or run. */
  tools: readonly string[];
  type?: string;
  url?: string;
  headers?: Record<string, string>;
  command?: string;
  args?: readonly string[];
  env?: Record<string, string>;
  cwd?: string;
}
