import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { beforeEach, expect, test } from 'vitest';
import { claude } from '../../test/relay/claude.js';
import { call, delta, HELLO, hold, refuse, sse, startRelay } from '../../test/relay/kit.js';
import { refundTool, startTools } from '../../test/server-tools/kit.js';
import { optionsFrom } from './env.js';

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
beforeEach(() => exporter.reset());

const spans = () => exporter.getFinishedSpans();
const inConversation = (id) => ({ headers: { 'x-conversation-id': id } });
const PRIVATE = {
  stream: true,
  messages: [
    {
      role: 'user',
      content: [
        { type: 'text', text: 'private question' },
        { type: 'image_url', image_url: { url: 'data:image/png;base64,private' } },
      ],
    },
    { role: 'assistant', tool_calls: [call('c1')] },
    { role: 'tool', tool_call_id: 'c1', content: 'private result' },
  ],
};
const REPLY = sse(
  { ...delta({ content: 'private ' }), model: 'owner-model-2030' },
  delta({
    content: 'answer',
    tool_calls: [{ index: 0, id: 'c2', function: { name: 'search', arguments: '{"q":' } }],
  }),
  delta({ tool_calls: [{ index: 0, function: { arguments: '"private"}' } }] }, 'tool_calls'),
  {
    usage: {
      prompt_tokens: 100,
      completion_tokens: 5,
      prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 },
    },
  },
);

test('a request is one span by the GenAI conventions, with no message text', async () => {
  const { ask } = await startRelay(
    { tracing: true, provider: 'mistral', prices: { input: 1, output: 2 } },
    REPLY,
  );
  await ask(PRIVATE, inConversation('chat-1'));
  expect(spans()).toMatchObject([{ name: 'chat owner-model', kind: SpanKind.CLIENT, events: [] }]);
  expect(spans()[0].attributes).toEqual({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'mistral_ai',
    'gen_ai.conversation.id': 'chat-1',
    'gen_ai.request.model': 'owner-model',
    'gen_ai.request.max_tokens': 25_000,
    'gen_ai.request.stream': true,
    'gen_ai.response.model': 'owner-model-2030',
    'gen_ai.response.finish_reasons': ['tool_calls'],
    'gen_ai.response.time_to_first_chunk': expect.any(Number),
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.cache_read.input_tokens': 60,
    'gen_ai.usage.cache_write.input_tokens': 30,
    'gen_ai.usage.output_tokens': 5,
    'server.address': '127.0.0.1',
    'server.port': expect.any(Number),
    'webmcp_chat.outcome': 'completed',
    'webmcp_chat.cost': 0.0001175,
  });
});

test('messages are recorded when the owner asks for them', async () => {
  await (await startRelay({ tracing: 'content' }, REPLY)).ask(PRIVATE);
  const [{ attributes }] = spans();
  expect(JSON.parse(attributes['gen_ai.input.messages'])).toEqual([
    { role: 'user', parts: [{ type: 'text', content: 'private question' }] },
    { role: 'assistant', parts: [{ type: 'tool_call', id: 'c1', name: 'search', arguments: '{}' }] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1', response: 'private result' }] },
  ]);
  const parts = [
    { type: 'text', content: 'private answer' },
    { type: 'tool_call', id: 'c2', name: 'search', arguments: '{"q":"private"}' },
  ];
  expect(JSON.parse(attributes['gen_ai.output.messages'])).toEqual([
    { role: 'assistant', parts, finish_reason: 'tool_calls' },
  ]);
});

test("the span is a child of the server's, and is active while the provider is called", async () => {
  let active;
  const watched = (...args) => {
    active = trace.getActiveSpan();
    return fetch(...args);
  };
  const { ask } = await startRelay({ tracing: true, fetch: watched });
  await trace.getTracer('site').startActiveSpan('POST', (span) => ask().then(() => span.end()));
  const [chat, server] = spans();
  expect([chat.parentSpanContext, active.spanContext()]).toEqual([server.spanContext(), chat.spanContext()]);
});

test('a conversation id is optional, short, and never sent to the provider', async () => {
  const { ask, requests } = await startRelay({ tracing: true });
  for (const init of [{}, inConversation('x'.repeat(129)), inConversation('chat-1')]) await ask(HELLO, init);
  expect(spans().map(({ attributes }) => attributes['gen_ai.conversation.id'])).toEqual([
    undefined,
    undefined,
    'chat-1',
  ]);
  expect(JSON.stringify([requests[2].headers, requests[2].body])).not.toContain('chat-1');
});

test("a failure marks the span, without the provider's words", async () => {
  await (
    await startRelay({ tracing: true }, refuse(400, { error: { message: 'Bad: private question' } }))
  ).ask(PRIVATE);
  const [{ status, attributes, events }] = spans();
  expect([status.code, attributes['error.type']]).toEqual([SpanStatusCode.ERROR, 'invalid_request']);
  expect(JSON.stringify([status, attributes, events])).not.toContain('private');
});

test('a hang-up ends the span, with no error and no guessed counts', async () => {
  await (await (await startRelay({ tracing: true }, hold)).send()).body.cancel();
  expect(spans()).toMatchObject([
    { status: { code: SpanStatusCode.UNSET }, attributes: { 'webmcp_chat.outcome': 'aborted' } },
  ]);
  expect(spans()[0].attributes).not.toHaveProperty(['gen_ai.usage.input_tokens']);
});

test.each([
  [undefined, 0],
  ['false', 0],
  ['TRUE', 1],
  ['Content', 1],
])(
  "with RELAY_TRACING=%s there are %i spans, and none from Anthropic's SDK",
  async (RELAY_TRACING, count) => {
    const { tracing } = optionsFrom({ RELAY_TRACING });
    const { ask } = await startRelay(
      { tracing, provider: 'anthropic' },
      claude(() => [{ type: 'text', text: 'Hi' }]),
    );
    expect([(await ask()).events.at(-1), spans().length]).toEqual(['[DONE]', count]);
  },
);

test.each([true, 'content'])(
  'with tracing %s, a tool call is a span and the parent of its own',
  async (tracing) => {
    const execute = ({ order }) => {
      trace.getTracer('shop').startSpan('database').end();
      return order === 'private' ? { refunded: order } : { error: 'No such order.' };
    };
    const { call } = await startTools({ tracing, tools: [refundTool({ execute })] });
    await call('refund', { order: 'private' }, { id: 'call-0001', conversationId: 'conversation-1' });
    await call('refund', { order: 'other' });
    const [child, span, , failed] = spans();
    expect(span.name).toBe('execute_tool refund');
    expect(child.parentSpanContext.spanId).toBe(span.spanContext().spanId);
    expect(span.attributes).toEqual({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.conversation.id': 'conversation-1',
      'gen_ai.tool.name': 'refund',
      'gen_ai.tool.type': 'extension',
      'gen_ai.tool.call.id': 'call-0001',
      ...(tracing === 'content' && {
        'gen_ai.tool.call.arguments': '{"order":"private"}',
        'gen_ai.tool.call.result': '{"refunded":"private"}',
      }),
    });
    expect([failed.status.code, failed.attributes['error.type']]).toEqual([
      SpanStatusCode.ERROR,
      'tool_error',
    ]);
  },
);
