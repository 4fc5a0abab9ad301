import { newId, type AssistantMessage, type PageLocation, type ToolCall } from './conversation.js';
import { LIMITS } from './limits.js';
import { reminderFor } from './not-done.js';
import {
  ProviderError,
  type BackendCall,
  type ModelCall,
  type ModelEvent,
  type Provider,
  type Retry,
} from './provider.js';
import type { Run } from './run.js';
import { mayBeCall } from './text-calls/opening.js';
import { recordOf, type Tool } from './tool.js';
import { hasOpenCalls, putReply } from './transitions.js';

/** A paint in every third frame at 60 Hz, so 20 a second: it reads as smooth, and frames are most of what streaming costs. */
const PAINT_INTERVAL = 49;

/** The reply with one more call. */
export function withCall(
  reply: AssistantMessage,
  { id: wireId, ...written }: ModelCall,
  tools: Map<string, Tool>,
  state: 'streaming' | 'queued' = 'queued',
): AssistantMessage {
  const { calls = [] } = reply;
  const tool = tools.get(written.name);
  const call: ToolCall = {
    ...written,
    id: `${reply.id}-${calls.length}`,
    wireId,
    tool: tool && recordOf(tool),
    state,
  };
  return { ...reply, calls: [...calls, call] };
}

/**
 * Given a backend's call with the reply so far. Returns true if it has stored that as a message, and the rest
 * of the reply is then a new one.
 */
export type RecordCall = (event: BackendCall, reply: AssistantMessage) => boolean;

/** Builds one reply from its events, and shows it as it grows. */
export function replyWriter(
  run: Run,
  provider: Provider,
  tools: Map<string, Tool>,
  page: PageLocation | undefined,
  record?: RecordCall,
) {
  let empty: AssistantMessage = { id: newId(), role: 'assistant', content: '', ...(page && { page }) };
  let reply = { ...empty };
  /** Holds the calls that have begun, so that their cards can show early. */
  let begun = empty;
  // An answer now would be sent back, and may well claim what did not happen.
  const isAnswerHeld = !!reminderFor(run.conversation());
  const isHeld = () => !provider.actsByItself && (isAnswerHeld || mayBeCall(reply.content, tools));

  let timer: ReturnType<typeof setTimeout> | undefined;
  let isBehind = false;
  const show = (retry?: Retry) => {
    isBehind = false;
    // Only the last message may have open calls, so what follows them waits for their results.
    if (run.signal.aborted || hasOpenCalls(run.conversation())) return;
    const content = isHeld() ? '' : reply.content;
    const shown: AssistantMessage = { ...reply, content, calls: begun.calls ?? [], unfinished: 'streaming' };
    run.preview((conversation) => putReply(conversation, shown), retry);
  };
  const showOnPace = () => {
    timer = isBehind ? setTimeout(showOnPace, PAINT_INTERVAL) : undefined;
    if (isBehind) show();
  };
  const showSoon = () => {
    isBehind = true;
    if (!timer) showOnPace();
  };

  function add(event: ModelEvent) {
    run.signal.throwIfAborted();
    switch (event.type) {
      case 'text':
        reply.content += event.text;
        showSoon();
        break;
      case 'reasoning':
        reply.reasoning = (reply.reasoning ?? '') + event.text;
        showSoon();
        break;
      case 'text-was-reasoning':
        reply.reasoning = (reply.reasoning ?? '') + reply.content;
        reply.content = '';
        showSoon();
        break;
      case 'part':
        reply.parts = [...(reply.parts ?? []), event.part];
        showSoon();
        break;
      case 'call-start':
        begun = withCall(begun, { id: '', name: event.name, arguments: '' }, tools, 'streaming');
        showSoon();
        break;
      case 'call':
        reply = withCall(reply, event.call, tools);
        break;
      case 'backend-call':
        if (record?.(event, reply)) reply = { ...(begun = empty = { ...empty, id: newId() }) };
        else showSoon();
        break;
      case 'opaque':
        reply.opaque = { ...reply.opaque, ...event.opaque };
        break;
      case 'usage':
        run.emit(event);
        break;
      case 'retry':
        reply = { ...empty };
        begun = empty;
        show(event.retry);
    }
    checkSize(reply);
    checkSize(begun);
  }

  async function finish(): Promise<AssistantMessage> {
    if (reply.content) await run.settings().whenDrawable?.();
    // A page that is leaving has the wrong tools, so its reply is left unfinished and the next page asks again.
    if (!provider.actsByItself) await run.page.whenStaying?.(run.signal);
    clearTimeout(timer);
    return reply;
  }

  /** Shows all that has come of a reply that broke off. */
  function abandon() {
    clearTimeout(timer);
    if (isBehind) show();
  }

  return { add, finish, abandon };
}

function checkSize({ content, reasoning = '', calls = [] }: AssistantMessage) {
  if (content.length + reasoning.length > LIMITS.reply) {
    throw new ProviderError('cut-off', `The reply passed the limit of ${LIMITS.reply} characters.`);
  }
  checkCallCount(calls.length);
}

export function checkCallCount(count: number): void {
  if (count > LIMITS.callsPerReply) {
    throw new ProviderError('cut-off', `The reply passed the limit of ${LIMITS.callsPerReply} tool calls.`);
  }
}
