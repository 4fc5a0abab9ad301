// OpenTelemetry spans, by the GenAI semantic conventions. This file loads only if `tracing` is set.
import { conversationOf } from '../shared/analytics.js';
import { context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { parseObject, reportsFailure } from '../shared/tool-failure.js';
import type { CallAnswer, CallRequest } from '../shared/server-tools.js';
import type { ChatRequest } from './chat-request.js';
import type { UsageReport } from './options.js';
import type { RelayError } from './relay-error.js';
import type { Settings } from './settings.js';
import { inputMessages, outputRecorder } from './trace-content.js';
import type { Chunk } from './upstream/chunk.js';
import type { Upstream } from './upstream/index.js';
import type { ProviderName } from './upstream/presets.js';

/** Where the conventions' name for a provider is not ours. */
const PROVIDER_NAMES: Partial<Record<ProviderName, string>> = {
  azure: 'azure.ai.openai',
  gemini: 'gcp.gemini',
  mistral: 'mistral_ai',
};

/** Starts the span of one request to the model, as a child of the server's active span. */
export function startChatSpan(request: Request, chat: ChatRequest, settings: Settings) {
  const { model, provider, baseURL, limits, tracing, redact } = settings;
  const span = trace.getTracer('webmcp-chat').startSpan(`chat ${model}`, {
    kind: SpanKind.CLIENT,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': PROVIDER_NAMES[provider] ?? provider,
      'gen_ai.conversation.id': conversationOf(request),
      'gen_ai.request.model': model,
      'gen_ai.request.max_tokens': limits.maxOutputTokens < Infinity ? limits.maxOutputTokens : undefined,
      'gen_ai.request.stream': true,
      'server.address': baseURL.hostname,
      'server.port': Number(baseURL.port) || (baseURL.protocol === 'https:' ? 443 : 80),
    },
  });
  const active = trace.setSpan(context.active(), span);
  const startedAt = performance.now();
  const output = tracing === 'content' && span.isRecording() ? outputRecorder() : undefined;
  if (output)
    span.setAttribute('gen_ai.input.messages', redact(JSON.stringify(inputMessages(chat.messages))));
  let secondsToFirstChunk: number | undefined;
  let responseModel: string | undefined;
  let finishReason: string | undefined;

  return {
    /** Sends the request inside the span. */
    observe:
      (upstream: Upstream): Upstream =>
      (...args) =>
        context.with(active, () => upstream(...args)),

    record(chunk: Chunk) {
      secondsToFirstChunk ??= (performance.now() - startedAt) / 1000;
      if (typeof chunk.model === 'string') responseModel ||= chunk.model;
      finishReason = chunk.choices?.[0]?.finish_reason || finishReason;
      output?.add(chunk.choices?.[0]?.delta);
    },

    end(usage: UsageReport, failure: RelayError | undefined) {
      span.setAttributes({
        'gen_ai.response.model': responseModel,
        'gen_ai.response.finish_reasons': finishReason ? [finishReason] : undefined,
        'gen_ai.response.time_to_first_chunk': secondsToFirstChunk,
        'gen_ai.output.messages': output && redact(JSON.stringify(output.messages(finishReason ?? 'error'))),
        ...(!usage.estimated && {
          'gen_ai.usage.input_tokens': usage.inputTokens,
          'gen_ai.usage.cache_read.input_tokens': usage.cachedTokens,
          'gen_ai.usage.cache_write.input_tokens': usage.cacheWriteTokens,
          'gen_ai.usage.output_tokens': usage.outputTokens,
        }),
        'webmcp_chat.outcome': usage.outcome,
        'webmcp_chat.cost': usage.cost,
        // Not the failure's message, which can quote the conversation.
        'error.type': failure?.code,
      });
      if (failure) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
    },
  };
}

const TOOL_ERRORS = {
  threw: 'execution_failed',
  lost: 'outcome_unknown',
  unavailable: 'tool_unavailable',
  invalid: 'invalid_arguments',
};

/** Runs a server tool inside its span, so that the tool's own spans are its children. */
export function inToolSpan(call: CallRequest, { tracing, redact }: Settings, run: () => Promise<CallAnswer>) {
  const content = (text: string) => (tracing === 'content' ? redact(text) : undefined);
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.conversation.id': call.conversationId,
    'gen_ai.tool.name': call.name,
    'gen_ai.tool.type': 'extension',
    'gen_ai.tool.call.id': call.id,
    'gen_ai.tool.call.arguments': content(JSON.stringify(call.input)),
  };
  return trace
    .getTracer('webmcp-chat')
    .startActiveSpan(`execute_tool ${call.name}`, { attributes }, async (span) => {
      let error: string | undefined = 'relay_error';
      try {
        const answer = await run();
        if (answer.type !== 'result') error = TOOL_ERRORS[answer.type];
        else {
          error = reportsFailure(parseObject(answer.text)) ? 'tool_error' : undefined;
          span.setAttributes({ 'gen_ai.tool.call.result': content(answer.text) });
        }
        return answer;
      } finally {
        if (error) span.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR });
        span.end();
      }
    });
}
