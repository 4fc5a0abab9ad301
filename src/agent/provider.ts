import type { CallState, FailureKind, JsonObject, Message, Opaque, Part } from './conversation.js';

export type ContentPart = { type: 'text'; text: string } | { type: 'image'; url: string };

export interface ModelCall {
  id: string;
  name: string;
  /** JSON text. In a request it always encodes an object; in a reply it is whatever the model wrote. */
  arguments: string;
  opaque?: Opaque;
}

/** The system message is first and alone, and each call is followed by exactly one `tool` message. */
export type ModelMessage =
  | { role: 'system'; content: string }
  | { role: 'user'; content: string | ContentPart[] }
  | { role: 'assistant'; content: string; calls?: ModelCall[]; opaque?: Opaque }
  /** `images` holds each of the result's images, after the text that stands for it in `content`. */
  | { role: 'tool'; callId: string; name: string; content: string; images?: ContentPart[] };

export interface FunctionDefinition {
  /** Matches `^[A-Za-z_][A-Za-z0-9_-]{0,63}$`. */
  name: string;
  description: string;
  /** The tool's own schema, of any shape. It is the same object for as long as the tool is unchanged. */
  parameters?: JsonObject;
}

export interface ModelRequest {
  messages: ModelMessage[];
  tools: FunctionDefinition[];
  signal: AbortSignal;
  /** Only for a provider that `actsByItself`. */
  thread?: Thread;
}

/** The history with its ids and states. A call that is `running` is one that the visitor has just allowed. */
export interface Thread {
  id: string;
  entries: { message: Message; forModel: ModelMessage[] }[];
}

/** A call that the backend runs, or wants the visitor's approval to run. */
export interface BackendCall {
  type: 'backend-call';
  call: ModelCall;
  title?: string;
  /** Sent again with the same `call.id` when the state changes. */
  status: CallState;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** A wait before the provider tries again by itself. */
export interface Retry {
  kind: FailureKind | 'offline';
  attempt: number;
  /** When, in epoch milliseconds. Absent while it waits for the network to come back. */
  at?: number;
}

export type ModelEvent =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** The text so far turns out to have been reasoning. */
  | { type: 'text-was-reasoning' }
  /** Optional: a call is being written, so its card can show early. */
  | { type: 'call-start'; name: string }
  /** A whole call. It runs only after the stream has ended without an error. */
  | { type: 'call'; call: ModelCall }
  | BackendCall
  | { type: 'part'; part: Part }
  | { type: 'opaque'; opaque: Opaque }
  | { type: 'usage'; usage: Usage }
  /** Discards what this request has yielded so far. */
  | { type: 'retry'; retry: Retry };

export interface Provider {
  /** A request may change something, so none is repeated unless the visitor asks. */
  actsByItself?: boolean;
  /**
   * Yields one reply. It throws if the reply is not complete, preferably a `ProviderError`.
   * Events of other types are ignored.
   */
  stream(request: ModelRequest): AsyncIterable<ModelEvent>;
}

export class ProviderError extends Error {
  override readonly name = 'ProviderError';

  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}
