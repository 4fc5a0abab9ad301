// The relay's two routes for tools. This file loads when one is first asked for.
import * as z from 'zod';
import type { CallAnswer, CallRequest } from '../../shared/server-tools.js';
import { isObject, type JsonObject } from '../../shared/values.js';
import type { Pass } from '../limits/limiter.js';
import type { Visitor } from '../limits/visitor.js';
import type { RequestContext } from '../options.js';
import { describeError, RelayError } from '../relay-error.js';
import { parseBody, readJson } from '../request-body.js';
import type { Settings } from '../settings.js';
import { toDelay } from '../within.js';
import { atMostOnce } from './at-most-once.js';
import { createCatalogue } from './catalogue.js';
import type { StdioLauncher } from './mcp-session.js';
import type { ToolContext } from './options.js';
import type { RelayTool } from './tool.js';

const id = z.string().regex(/^[!-~]{8,128}$/, 'Expected a random id of 8 to 128 characters');
const callSchema = z.object({
  id,
  conversationId: id,
  name: z.string().max(128),
  version: z.string(),
  input: z.custom<JsonObject>(isObject, 'Expected an object'),
});

/** As the browser reads the hints. */
const onlyReads = ({ listed: { annotations: hints } }: RelayTool) =>
  !!hints?.readOnlyHint && !hints.consequentialHint && !hints.destructiveHint;

export function createToolRoutes(settings: Settings, launch: StdioLauncher | undefined) {
  const { limits, log, redact } = settings;
  const catalogue = createCatalogue(settings, launch);
  const once = atMostOnce(settings);
  const respond = (body: object) =>
    new Response(
      JSON.stringify(body, (_, value: unknown) => (typeof value === 'string' ? redact(value) : value)),
      {
        headers: { 'content-type': 'application/json', 'cache-control': 'no-store' },
      },
    );

  function failure(tool: RelayTool, error: unknown, signal: AbortSignal): CallAnswer {
    // The error may name a host or a secret, so only the log gets it.
    if (!signal.aborted) log(`the tool ${tool.listed.name} failed: ${describeError(error)}`);
    return onlyReads(tool)
      ? { type: 'threw', message: "The server's log has the cause." }
      : { type: 'lost', cause: 'The tool stopped on the server before it gave a result.' };
  }

  const bounded = (answer: CallAnswer): CallAnswer =>
    answer.type === 'result' && answer.text.length > limits.maxBodyBytes
      ? { type: 'result', text: `The tool ran, but its result is over ${limits.maxBodyBytes} characters.` }
      : answer;

  /** Runs `work` until `maxToolSeconds`, even if it ignores its signal. */
  async function withDeadline(request: Request, work: (signal: AbortSignal) => Promise<CallAnswer>) {
    const deadline = new AbortController();
    const cause = `The tool gave no result within ${limits.maxToolSeconds} seconds.`;
    const timer = setTimeout(
      () => deadline.abort(new DOMException(cause, 'TimeoutError')),
      toDelay(limits.maxToolSeconds),
    );
    const late = new Promise<CallAnswer>((resolve) => {
      deadline.signal.addEventListener('abort', () => resolve({ type: 'lost', cause }));
    });
    try {
      return await Promise.race([late, work(AbortSignal.any([request.signal, deadline.signal]))]);
    } finally {
      clearTimeout(timer);
    }
  }

  async function answer(call: CallRequest, request: Request, visitor: Visitor): Promise<CallAnswer> {
    const tool = await catalogue.find(call.name);
    if (!tool) throw new RelayError(404, 'unknown_tool', 'The relay has no such tool.');
    if (tool.listed.version !== call.version)
      throw new RelayError(409, 'tool_changed', 'The tool has changed since it was listed.');
    const { input, issues } = tool.validate(call.input);
    if (issues.length) return { type: 'invalid', issues };

    const { id: idempotencyKey, conversationId } = call;
    const execute = () =>
      withDeadline(request, (signal) => {
        const context: ToolContext = { user: visitor.user, signal, idempotencyKey, conversationId, request };
        const run = async (): Promise<CallAnswer> =>
          signal.aborted
            ? { type: 'unavailable', cause: 'The call was cancelled.' }
            : tool
                .run(input, context, visitor)
                .then(bounded, (error: unknown) => failure(tool, error, signal));
        return onlyReads(tool) ? run() : once(call, context, run);
      });
    return settings.tracing ? (await import('../tracing.js')).inToolSpan(call, settings, execute) : execute();
  }

  return {
    list: async (context: RequestContext) => respond(await catalogue.list(context)),

    async call(request: Request, context: RequestContext, visitor: Visitor, pass: Pass): Promise<Response> {
      // Any site can post a form with the visitor's cookies, but JSON only after a preflight.
      if (!/^application\/json\b/i.test(request.headers.get('content-type') ?? ''))
        throw new RelayError(415, 'invalid_request', 'The content type must be application/json.');
      const call = parseBody(callSchema, await readJson(request, limits, (bytes) => pass.holdBytes(bytes)));
      await pass.takePlace();
      const answered = answer(call, request, visitor);
      context.waitUntil?.(answered.catch(() => {}));
      return respond(await answered);
    },

    close: () => catalogue.close(),
  };
}
