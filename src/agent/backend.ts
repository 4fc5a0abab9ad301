/** A step with a provider that acts by itself. Each call that its backend makes is saved as soon as it is seen. */
import { parseExactly } from '../shared/validation/parse.js';
import { isObject } from '../shared/values.js';
import { withAnswer } from './conclusion.js';
import {
  callsOf,
  isSettled,
  type AssistantMessage,
  type Conversation,
  type PageLocation,
  type ToolCall,
  type ToolRecord,
} from './conversation.js';
import {
  ProviderError,
  type BackendCall,
  type ModelMessage,
  type ModelRequest,
  type Provider,
  type Thread,
} from './provider.js';
import { checkCallCount, withCall } from './reply.js';
import type { Run } from './run.js';
import { streamReply } from './stream-reply.js';
import type { Tool } from './tool.js';
import { changeCalls, hasOpenCalls, lastCalls, putReply, replaceMessage } from './transitions.js';

/** Nothing is known of a backend's tool, so it counts as one that changes something. */
const backendTool = (name: string, title?: string): ToolRecord => ({
  key: `backend ${name}`,
  version: '',
  name,
  title,
  origin: '',
  foreign: false,
  readOnly: false,
  consequential: false,
  untrusted: false,
  backend: true,
});

const withDoubt = (conversation: Conversation, inDoubt: boolean): Conversation => ({
  ...conversation,
  turn: { ...conversation.turn!, inDoubt, reloads: 0 },
});

/** Saves that the request is going, with the approvals that it carries, so that the next page does not send it too. */
export async function recordRequest(run: Run): Promise<void> {
  // A page that is leaving would lose the reply, so the next one sends the request.
  await run.page.whenStaying?.(run.signal);
  run.update((current) =>
    withDoubt(
      changeCalls(current, () => ({ state: 'running' })),
      true,
    ),
  );
  const saveError = await run.saved();
  if (saveError) throw saveError;
}

export const threadOf = ({ id, messages, window }: Conversation, byMessage: ModelMessage[][]): Thread => ({
  id,
  entries: messages.map((message, index) => ({ message, forModel: byMessage[index]! })).slice(window.start),
});

/** Only the last message may have open calls, so it takes whatever comes before they are settled. */
function joinLast(conversation: Conversation, later: Partial<AssistantMessage>): Conversation {
  const last = conversation.messages.at(-1) as AssistantMessage;
  const content = [last.content, later.content].filter(Boolean).join('\n\n');
  return replaceMessage(conversation, {
    ...last,
    content,
    calls: [...callsOf(last), ...(later.calls ?? [])],
    opaque: { ...last.opaque, ...later.opaque },
    ...(later.parts && { parts: [...(last.parts ?? []), ...later.parts] }),
  });
}

/** Streams one response, which becomes a message for each of the backend's steps. Nothing is sent back for a correction. */
export async function streamSteps(
  run: Run,
  provider: Provider,
  request: ModelRequest,
  tools: Map<string, Tool>,
  page: PageLocation | undefined,
): Promise<void> {
  let count = 0;

  function record({ call, title, status }: BackendCall, reply: AssistantMessage): boolean {
    const open = lastCalls(run.conversation()).find((known) => known.wireId === call.id && !isSettled(known));
    if (open) {
      const next = { ...status, opaque: call.opaque };
      run.update((current) => changeCalls(current, ({ id }) => id === open.id && next));
      return false;
    }
    checkCallCount(++count);
    const input = parseExactly(call.arguments);
    // A call that the backend could not read reached no tool of its own.
    const isUnread = 'code' in status && status.code === 'invalid_arguments';
    const added: ToolCall = {
      ...withCall(reply, call, tools).calls!.at(-1)!,
      id: `${reply.id}-backend-${count}`,
      ...(!isUnread && { tool: backendTool(call.name, title) }),
      ...(isObject(input) && { input }),
      ...status,
    };
    const joins = hasOpenCalls(run.conversation());
    run.update((current) =>
      joins ? joinLast(current, { calls: [added] }) : putReply(current, { ...reply, calls: [added] }),
    );
    return !joins;
  }

  const reply = await streamReply(run, provider, request, tools, page, record);
  run.update((current) => withDoubt(current, false));
  run.update((current) => {
    if (hasOpenCalls(current)) return joinLast(current, reply);
    if (reply.calls) return putReply(current, reply);
    if (!reply.content.trim()) throw new ProviderError('empty', 'The backend gave an empty reply.');
    return withAnswer(current, reply);
  });
}
