import { randomUUID } from 'node:crypto';
import { EventSchema } from '@ag-ui/core/schemas';
import { EventSourceParserStream } from 'eventsource-parser/stream';

const toChat = ({ role, content, toolCalls, toolCallId }) =>
  role === 'tool'
    ? { role, content, tool_call_id: toolCallId }
    : { role, content: content ?? null, tool_calls: toolCalls };

/** One reply of a Chat Completions model, as events. Returns it as a message. */
async function* askModel(model, messages, tools) {
  const body = JSON.stringify({ model: 'scripted', stream: true, messages, tools });
  const response = await model.fetch(
    new Request('https://model.test/chat/completions', { method: 'POST', body }),
  );
  if (!response.ok) throw new Error((await response.json()).error.message);
  const messageId = randomUUID();
  const reply = { role: 'assistant', content: undefined, toolCalls: undefined };
  for await (const { data } of response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())) {
    if (data === '[DONE]') break;
    const { content, reasoning_content: thought, tool_calls = [] } = JSON.parse(data).choices[0].delta;
    if (thought) yield { type: 'REASONING_MESSAGE_CHUNK', messageId: `${messageId}-thought`, delta: thought };
    if (content) {
      if (!reply.content) yield { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' };
      reply.content = (reply.content ?? '') + content;
      yield { type: 'TEXT_MESSAGE_CONTENT', messageId, delta: content };
    }
    for (const { id, function: written } of tool_calls) {
      if (id) (reply.toolCalls ??= []).push({ id, type: 'function', function: written });
      else reply.toolCalls.at(-1).function.arguments += written.arguments;
    }
  }
  if (reply.content) yield { type: 'TEXT_MESSAGE_END', messageId };
  for (const { id: toolCallId, function: written } of reply.toolCalls ?? []) {
    yield { type: 'TOOL_CALL_START', toolCallId, toolCallName: written.name, parentMessageId: messageId };
    yield { type: 'TOOL_CALL_ARGS', toolCallId, delta: written.arguments };
    yield { type: 'TOOL_CALL_END', toolCallId };
  }
  return reply;
}

async function* run(model, serverTools, { threadId, runId, messages, tools, context, resume = [] }) {
  yield { type: 'RUN_STARTED', threadId, runId };
  yield { type: 'STATE_SNAPSHOT', snapshot: {} };
  const history = [
    { role: 'system', content: context[0].value },
    ...messages.filter(({ role }) => role !== 'reasoning'),
  ];
  const own = Object.keys(serverTools).map((name) => ({
    name,
    description: name,
    parameters: { type: 'object', properties: {} },
  }));
  const offered = [...own, ...tools].map((tool) => ({ type: 'function', function: tool }));

  async function* answer({ id: toolCallId, function: written }, isAllowed = true) {
    const output = isAllowed
      ? await serverTools[written.name].execute(JSON.parse(written.arguments))
      : 'Denied';
    const content = JSON.stringify(output);
    history.push({ role: 'tool', toolCallId, content });
    yield { type: 'TOOL_CALL_RESULT', messageId: `result-${toolCallId}`, toolCallId, content };
  }

  // Like a careless agent, this one runs a call each time that it is told yes.
  for (const { interruptId, status, payload } of resume) {
    const call = messages
      .flatMap(({ toolCalls = [] }) => toolCalls)
      .find(({ id }) => `ask-${id}` === interruptId);
    const isAnswered = messages.some(({ toolCallId }) => toolCallId === call.id);
    if (status === 'resolved' && (payload.approved || !isAnswered)) yield* answer(call, payload.approved);
  }
  for (;;) {
    const reply = yield* askModel(model, history.map(toChat), offered);
    history.push(reply);
    const interrupts = [];
    const pendingToolCallIds = [];
    for (const call of reply.toolCalls ?? []) {
      const tool = serverTools[call.function.name];
      if (!tool) pendingToolCallIds.push(call.id);
      else if (tool.needsApproval)
        interrupts.push({ id: `ask-${call.id}`, reason: 'tool_call', toolCallId: call.id });
      else yield* answer(call);
    }
    if (reply.toolCalls && !interrupts.length && !pendingToolCallIds.length) continue;
    const outcome = interrupts.length
      ? { type: 'interrupt', interrupts }
      : { type: 'success', pendingToolCallIds };
    return yield { type: 'RUN_FINISHED', threadId, runId, outcome };
  }
}

/** An AG-UI agent with tools of its own, on a Chat Completions model. Each event is checked by AG-UI's schema. */
export const agUiAgent = (model, serverTools) =>
  async function* (input) {
    try {
      for await (const event of run(model, serverTools, input)) yield EventSchema.parse(event);
    } catch (error) {
      yield { type: 'RUN_ERROR', message: error.message };
    }
  };
