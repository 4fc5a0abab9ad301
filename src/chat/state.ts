import type { Conversation, Message, UserMessage } from '../agent/conversation.js';
import type { AgentEvents } from '../agent/events.js';
import type { Retry } from '../agent/provider.js';
import type { Status } from '../agent/status.js';
import type { Tool } from '../agent/tool.js';
import type { Draft, Problem, ThreadSummary } from '../storage/format.js';

export type { Draft, ThreadSummary };

/** `no-endpoint`: neither `endpoint` nor `provider` is set. `other-tab`: this tab is a copy, so its turn was ended. */
export type Notice = Problem | 'no-endpoint' | 'other-tab';

/** Plain data. A change makes new objects, so `===` tells what changed. */
export interface ChatState extends Partial<Omit<Conversation, 'id' | 'messages' | 'queue'>> {
  /** Commands wait while the code, the saved conversation or the frame is `loading`. */
  phase: 'loading' | 'ready' | 'failed';
  conversationId: string;
  messages: readonly Message[];
  queue: readonly UserMessage[];
  status: Status;
  retry?: Retry;
  tools: readonly Tool[];
  draft: Draft;
  notice?: Notice;
  /** Present with `history="device"`, newest first. */
  threads?: readonly ThreadSummary[];
}

export const EMPTY_STATE: ChatState = {
  phase: 'loading',
  conversationId: '',
  messages: [],
  queue: [],
  status: 'idle',
  tools: [],
  draft: { text: '', files: [] },
};

export interface ChatEvents extends Omit<AgentEvents, 'request'> {
  status: { status: Status };
  tools: { tools: readonly Tool[] };
}

/** Turns `{ stop: {} }` into `{ type: 'stop' }`. */
export type Tagged<Map> = { [Type in keyof Map]: { type: Type } & Map[Type] }[keyof Map];

export type ChatEvent = Tagged<ChatEvents>;

/** Called after each change, with what happened. Streamed text is a change without events. */
export type Listener = (events: readonly ChatEvent[]) => void;
