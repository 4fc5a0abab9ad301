import { isObject, parseJson } from '../shared/values.js';
import type { ChatCall, ChatMessage, ChatRequest } from './request.js';
import { schemaFaults } from './schema-rules.js';

/** What the model has sent so far, which decides what it accepts or demands back. */
export interface Sent {
  /** Each call's id, with its thought signature if it had one. */
  calls: Map<string, string | undefined>;
  reasoning: boolean;
}

const NAME = /^[A-Za-z_][\w-]{0,63}$/;
const FIELDS = ['model', 'messages', 'tools', 'stream', 'stream_options'];
/** Providers disagree on the name, and a relay has to send one of them. */
const OUTPUT_CAPS = ['max_tokens', 'max_completion_tokens'];
const MESSAGE_FIELDS: Record<string, string[] | undefined> = {
  system: [],
  user: [],
  assistant: ['tool_calls', 'reasoning_content'],
  tool: ['tool_call_id'],
};

/** Each reason for which some real provider would refuse the request. */
export function* requestFaults(body: ChatRequest, sent: Sent, extraFields: string[]): Generator<string> {
  for (const field of Object.keys(body))
    if (![...FIELDS, ...OUTPUT_CAPS, ...extraFields].includes(field)) yield `Unknown field "${field}".`;
  if (body.stream !== true) yield 'stream must be true.';
  if (!Array.isArray(body.messages) || !body.messages.length || !body.messages.every(isObject))
    return yield 'messages must be a list of at least one message.';
  yield* toolFaults(body);
  yield* orderFaults(body.messages);
  for (const [index, message] of body.messages.entries())
    for (const fault of messageFaults(message, sent, extraFields)) yield `messages[${index}] ${fault}.`;
}

function* toolFaults({ tools, messages }: ChatRequest): Generator<string> {
  if (tools === undefined) {
    if (messages.some((message) => message.tool_calls)) yield 'A history with tool calls needs tools.';
    return;
  }
  if (!Array.isArray(tools) || !tools.length) return yield 'tools must not be empty.';
  if (tools.length > 128) yield 'There are more than 128 tools.';
  const names = new Set<string>();
  for (const tool of tools) {
    if (tool?.type !== 'function' || !isObject(tool.function)) return yield 'A tool is not a function.';
    const { name, parameters } = tool.function;
    if (!name || !NAME.test(name)) yield `The tool name "${name}" does not match ${NAME}.`;
    if (names.has(name)) yield `Two tools are named "${name}".`;
    names.add(name);
    for (const fault of schemaFaults(parameters)) yield `In the schema of "${name}", ${fault}.`;
  }
}

function* orderFaults(messages: ChatMessage[]): Generator<string> {
  const unanswered = new Set<string>();
  const ids = new Set<string>();
  for (const [index, { role, tool_call_id = '', tool_calls }] of messages.entries()) {
    if (role === 'tool') {
      if (!unanswered.delete(tool_call_id)) yield `messages[${index}] answers no open call.`;
      continue;
    }
    if (unanswered.size) break;
    if (role === 'system' && index) yield 'Only the first message may be a system message.';
    if (role === 'user' && messages[index - 1]?.role === 'tool')
      yield `messages[${index}] is a user message straight after a tool message.`;
    for (const { id } of tool_calls ?? []) {
      if (ids.has(id)) yield `Two calls have the id "${id}".`;
      ids.add(id);
      unanswered.add(id);
    }
  }
  for (const id of unanswered) yield `The call "${id}" has no tool message.`;
  if (!['user', 'tool'].includes(messages.at(-1)!.role))
    yield 'The last message must be a user or tool message.';
}

function* messageFaults(message: ChatMessage, sent: Sent, extraFields: string[]): Generator<string> {
  const { role, content, tool_calls: calls } = message;
  const fields = MESSAGE_FIELDS[role];
  if (!fields) return yield `has the unknown role "${role}"`;
  for (const field of Object.keys(message))
    if (!['role', 'content', ...fields, ...extraFields].includes(field))
      yield `has the unknown field "${field}"`;
  if ('reasoning_content' in message && !sent.reasoning) yield 'has reasoning that this model never sent';
  if (calls?.length === 0) yield 'has an empty tool_calls';
  if (!calls && content == null) yield 'has no content';
  if (role === 'assistant' && !calls && !content?.length) yield 'is an empty assistant message';
  for (const call of calls ?? []) yield* callFaults(call, sent);
}

function* callFaults({ id, type, function: called, extra_content }: ChatCall, sent: Sent): Generator<string> {
  if (!id || (id.length > 40 && !sent.calls.has(id))) yield 'needs call ids of 1 to 40 characters';
  if (type !== 'function' || !NAME.test(called?.name ?? '')) yield 'has a call without a legal function name';
  if (typeof called?.arguments !== 'string' || !isObject(parseJson(called.arguments)))
    yield 'has arguments that do not encode a JSON object';
  const signature = sent.calls.get(id);
  if (extra_content?.google?.thought_signature !== signature)
    yield signature ? `lacks the thought signature of "${id}"` : 'has a signature that this model never sent';
}
