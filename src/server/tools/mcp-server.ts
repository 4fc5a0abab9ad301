import { ProtocolError, ProtocolErrorCode, SdkHttpError, type Tool } from '@modelcontextprotocol/client';
import type { CallAnswer } from '../../shared/server-tools.js';
import { validate } from '../../shared/validation/validate.js';
import { abortable, type JsonObject } from '../../shared/values.js';
import type { Visitor } from '../limits/visitor.js';
import { describeError } from '../relay-error.js';
import { MAX_TIMER_MS } from '../within.js';
import { CONNECT_MS, type McpSession } from './mcp-session.js';
import type { ToolContext } from './options.js';
import type { SessionPool } from './session-pool.js';
import { listedTool, type RelayTool } from './tool.js';

const LIST_LIFE_MS = 5 * 60_000;
const RETRY_MS = 10_000;
const BUSY: CallAnswer = { type: 'unavailable', cause: 'Its server is busy.' };
const UNREACHABLE: CallAnswer = { type: 'unavailable', cause: 'Its server cannot be reached.' };
/** With these a server says that it did not run the tool. */
const REFUSALS: number[] = [ProtocolErrorCode.InvalidParams, ProtocolErrorCode.MethodNotFound];

interface Options {
  name: string;
  /** The names that the owner listed. */
  allowed: readonly string[];
  open: () => Promise<McpSession>;
  pool: SessionPool<McpSession>;
  log: (message: string) => void;
}

/** The tools of one MCP server that the owner has listed. */
export class McpTools {
  /** Absent until the server has answered once. An outage keeps them, and so keeps the model's prompt. */
  tools: RelayTool[] | undefined;
  #listing: Promise<void> | undefined;
  #expiresAt = 0;

  constructor(readonly options: Options) {}

  /** Asks the server for its list, if that is due. It never rejects. */
  async refresh(): Promise<void> {
    if (Date.now() >= this.#expiresAt) await (this.#listing ??= this.#list());
  }

  /** In a session of its own, which no visitor's call ever uses. */
  async #list() {
    const { allowed, open, log } = this.options;
    let session: McpSession | undefined;
    try {
      session = await open();
      const { tools } = await session.client.listTools(undefined, { timeout: CONNECT_MS });
      const found = allowed.flatMap((name) => tools.find((tool) => tool.name === name) ?? []);
      const missing = allowed.filter((name) => !found.some((tool) => tool.name === name));
      if (missing.length)
        log(`has no ${missing.join(', ')}. It has ${tools.map(({ name }) => name).join(', ')}.`);
      this.tools = found.map((tool) => this.#toRelayTool(tool));
      this.#expiresAt = Date.now() + LIST_LIFE_MS;
    } catch (error) {
      log(`did not list its tools: ${describeError(error)}`);
      this.#expiresAt = Date.now() + RETRY_MS;
    }
    this.#listing = undefined;
    session?.close().catch(() => {});
  }

  #toRelayTool(tool: Tool): RelayTool {
    const { title, readOnlyHint, destructiveHint } = tool.annotations ?? {};
    const inputSchema = tool.inputSchema as JsonObject;
    // The client would throw for a result that misses the output schema, as if the call had not run.
    const definition = { ...tool, outputSchema: undefined };
    return {
      listed: listedTool({
        name: tool.name,
        title: tool.title ?? title,
        description: tool.description ?? '',
        inputSchema,
        annotations: { readOnlyHint, consequentialHint: destructiveHint, untrustedContentHint: true },
      }),
      validate: (input) => validate(inputSchema, input),
      run: async (...call) =>
        (await this.#call(definition, ...call)) ?? (await this.#call(definition, ...call)) ?? UNREACHABLE,
    };
  }

  /** Gives nothing if the session had ended, so that the call did not start and a new session may take it. */
  async #call(tool: Tool, input: JsonObject, context: ToolContext, visitor: Visitor) {
    const { name, open, pool, log } = this.options;
    const { user, signal, idempotencyKey, conversationId } = context;
    // An address alone may be a whole office, and a conversation's id alone is the client's word.
    const lease = pool.lease(visitor.key, JSON.stringify([name, visitor.key, conversationId]), open);
    if (!lease) {
      log('refused a call, because every session is in use. See limits.mcpSessions and limits.mcpProcesses.');
      return BUSY;
    }
    let session: McpSession | undefined;
    let isBroken = false;
    try {
      session = await abortable(lease.session, signal);
      isBroken = !session.client.transport;
      if (isBroken) return undefined;
      const _meta = { 'webmcp-chat/user': user, 'webmcp-chat/idempotency-key': idempotencyKey };
      const { content, structuredContent, isError } = await session.client.callTool(
        { name: tool.name, arguments: input, _meta },
        { signal, timeout: MAX_TIMER_MS, toolDefinition: tool },
      );
      return result({ content, structuredContent, isError });
    } catch (error) {
      if (session && error instanceof ProtocolError) {
        if (!REFUSALS.includes(error.code)) throw error;
        return result({ content: [{ type: 'text', text: error.message }], isError: true });
      }
      const status = error instanceof SdkHttpError ? error.status : 0;
      if (session && (status < 400 || status >= 500)) throw error;
      // The protocol's answer to an unknown session is 404, and many servers give 400.
      isBroken = session ? status === 400 || status === 404 : !signal.aborted;
      if (session && isBroken) return undefined;
      if (!signal.aborted) log(`did not take a call: ${describeError(error)}`);
      return UNREACHABLE;
    } finally {
      lease.release(isBroken);
    }
  }
}

const result = (value: object): CallAnswer => ({ type: 'result', text: JSON.stringify(value) });
