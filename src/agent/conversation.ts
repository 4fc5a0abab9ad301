/** The saved state. All of it is plain JSON, and a change makes new objects, so `===` tells what changed. */

import type { Json, JsonObject } from '../shared/values.js';
import { newId } from './id.js';

export type { Json, JsonObject };
export { newId };

/** Fields that a provider wants back unchanged, such as thought signatures. Only that provider reads them. */
export type Opaque = JsonObject;

export type Attachment =
  | {
      type: 'image';
      name: string;
      /** A `data:` URL: the image, or the top of a tall one. */
      url: string;
      /** The rest of a tall image, from top to bottom. */
      slices?: string[];
    }
  | { type: 'text'; name: string; text: string };

/** Typed content beside a message's or a result's text. A kind that this version does not know is kept. */
export type Part = { type: string } & JsonObject;

/** Where the visitor is. Query strings and fragments can hold secrets, and stay out. */
export interface PageLocation {
  title: string;
  path: string;
}

/** A reply that was not shown to the visitor, and what the model was told about it. */
export interface Correction {
  reason: 'not-done' | 'call-as-text';
  reply: string;
  opaque?: Opaque;
  reminder: string;
}

interface MessageBase {
  id: string;
  content: string;
  /** The name of the person who wrote it, if the site added it. */
  author?: string;
  parts?: Part[];
  /** The page on which it was written. */
  page?: PageLocation;
  /** The page that the visitor was on when the model was next asked, if it was another. For the model only. */
  nextPage?: PageLocation;
  /** The model was next asked with a tool whose definition is untrusted. */
  untrustedTools?: boolean;
  /** Replies to this message that were sent back. For the model only. */
  corrections?: Correction[];
}

export interface UserMessage extends MessageBase {
  role: 'user';
  attachments?: Attachment[];
  /** The date, the page and the site's `context()` at the time of sending. For the model only. */
  context?: string;
  /** What the visitor was looking at, if the site lets the model read pages. For the model only. */
  screen?: { text: string; untrusted: boolean };
}

/** One model request's reply. A call holds its own result, so the two can never be parted. */
export interface AssistantMessage extends MessageBase {
  role: 'assistant';
  reasoning?: string;
  calls?: ToolCall[];
  /** Absent once the reply has arrived whole. */
  unfinished?: 'streaming' | 'stopped' | 'failed';
  opaque?: Opaque;
  feedback?: Feedback;
}

export type Message = UserMessage | AssistantMessage;
export type Feedback = 'up' | 'down';

/** What a call remembers of its tool, which may be gone by the time the call is shown. */
export interface ToolRecord {
  /** The same for this tool on every page of the site. */
  key: string;
  /** Changes when the definition does. */
  version: string;
  /** The name that the page registered. */
  name: string;
  title?: string;
  origin: string;
  /** From another origin than ours or the embedding page's. */
  foreign: boolean;
  readOnly: boolean;
  consequential: boolean;
  untrusted: boolean;
  /** Set for a form. A `manual` one is only filled in, and the visitor submits it. */
  form?: 'auto' | 'manual';
  /** The provider's backend runs it, so it never runs here. */
  backend?: boolean;
}

export type ApprovalReason =
  /** The tool may change something. */
  | 'write'
  | 'consequential'
  /** The site asks for every call, or for this tool. */
  | 'policy'
  /** The runtime cannot say whether the tool is consequential. */
  | 'unknown-hints'
  /** Untrusted content is in the model's context and may have prompted the call. */
  | 'untrusted'
  /** The same call was made before and may have taken effect. */
  | 'repeat'
  /** The tool is on another page, and going there would lose what the visitor has typed on this one. */
  | 'typed-input'
  /** Filling in the form would replace what the visitor has typed in it. */
  | 'replaces-input'
  /** The address is not a plain link of the site's own: it acts, strangers wrote it, or the model made it up. */
  | 'address';

export interface Question {
  reason: ApprovalReason;
  /** The visitor may allow the tool for the rest of the conversation. */
  canAlways: boolean;
  /** The model has read untrusted content. The card says so, whatever the `reason`. */
  afterUntrusted?: boolean;
  /** The ids of later calls of the reply that the visitor may allow together with this one. Each has its `input`. */
  batch?: string[];
}

export type ErrorCode =
  | 'unknown_tool'
  | 'invalid_arguments'
  | 'denied'
  | 'cancelled'
  | 'skipped'
  | 'timeout'
  | 'tool_unavailable'
  | 'execution_failed'
  | 'outcome_unknown';

/** `result` is the text for the model. `code` is set when we wrote it, and absent when the tool did. */
export interface Outcome {
  state: 'done' | 'failed' | 'denied' | 'cancelled' | 'outcome-unknown';
  result: string;
  code?: ErrorCode;
  parts?: Part[];
  /** Strangers may have written this result, although the tool does not say so. */
  untrusted?: boolean;
}

export type CallState =
  | { state: 'streaming' }
  | { state: 'queued' }
  | ({ state: 'awaiting-approval' } & Question)
  /**
   * `draft`: a form was filled in, and the visitor has not submitted it.
   * `navigating`: a form was submitted, and its result is on the next page.
   */
  | { state: 'running'; draft?: boolean; navigating?: boolean }
  | Outcome;

export interface CallDetails {
  /** Ours, and unique in the conversation. */
  id: string;
  /** The provider's id for the call. */
  wireId: string;
  /** The function name that the model used. */
  name: string;
  /** The arguments as the model wrote them, which may not be JSON. */
  arguments: string;
  opaque?: Opaque;
  /** Absent when the model named no existing tool. */
  tool?: ToolRecord;
  /** The validated arguments with defaults applied: what the visitor approves and the tool gets. */
  input?: JsonObject;
  /** The visitor allowed this `input` for this version of the tool. */
  approved?: boolean;
  /** The tool was on another page, which has been opened for this call. */
  openedPage?: boolean;
  /** The call is one that follows a link, and has started to. */
  openedLink?: boolean;
}

export type ToolCall = CallDetails & CallState;

export type FailureKind =
  /** Neither `endpoint` nor `provider` is set, or the endpoint is not a chat endpoint. */
  | 'setup'
  | 'network'
  | 'timeout'
  | 'auth'
  | 'rate-limit'
  | 'quota'
  /** The request does not fit the model's context. */
  | 'overflow'
  /** The reply ended before it was complete. */
  | 'cut-off'
  | 'empty'
  | 'filtered'
  /** The provider refused the request. */
  | 'rejected'
  | 'server';

export interface Failure {
  kind: FailureKind;
  /** The cause, in English or in the provider's words. */
  message: string;
}

export type PauseReason =
  | 'max-steps'
  | 'no-progress'
  /** The visitor pressed Stop with a message still waiting. */
  | 'stopped'
  /** The page was left long ago, or keeps reloading. */
  | 'interrupted';

export type TurnState =
  { state: 'active' } | { state: 'paused'; reason: PauseReason } | { state: 'failed'; failure: Failure };

/** A turn that has not reached its answer. */
export type Turn = TurnState & {
  /** Model requests since the visitor last sent or continued. */
  steps: number;
  /** Page loads since the model last finished a reply. */
  reloads: number;
  /** The turn goes over old ground (after an edit, a retry or a reminder), so a repeated write asks again. */
  redo?: boolean;
  /** A backend that acts by itself has a request, and has not finished its reply. Only the visitor may ask again. */
  inDoubt?: boolean;
};

/** The part of the transcript that the model sees. The edges only move forward, in rare large steps. */
export interface ContextWindow {
  /** Messages before this index are left out. */
  start: number;
  /** Tool results and attachments before this index are shortened. */
  shortenedBefore: number;
  /** A lower budget in characters, learnt from a provider's overflow. */
  budget?: number;
}

export interface Conversation {
  id: string;
  messages: Message[];
  /** Messages sent during a turn, which wait for it to end. */
  queue: UserMessage[];
  /** Messages that the site added during a turn. They follow it. */
  added?: Message[];
  turn?: Turn;
  /** Tools that the visitor allowed for this conversation, each as key and version. */
  grants: string[];
  window: ContextWindow;
  /** In a large catalogue, the keys of the tools on offer. */
  offered: string[];
  /** The site's instructions at the first request. The system message keeps them, for the prompt cache. */
  instructions?: string;
}

export const isSettled = (call: ToolCall): call is CallDetails & Outcome => 'result' in call;

/** Whether it is for us to give the call its result. */
export const isOpenHere = (call: ToolCall): boolean => !isSettled(call) && !call.tool?.backend;

export const callsOf = (message: Message | undefined): ToolCall[] =>
  (message?.role === 'assistant' && message.calls) || [];

/** The visitor's last message and all that followed it. */
export const lastExchange = ({ messages }: { messages: readonly Message[] }): Message[] =>
  messages.slice(
    Math.max(
      0,
      messages.findLastIndex(({ role }) => role === 'user'),
    ),
  );

export const newConversation = (messages: Message[] = []): Conversation => ({
  id: newId(),
  messages,
  queue: [],
  grants: [],
  window: { start: 0, shortenedBefore: 0 },
  offered: [],
});
