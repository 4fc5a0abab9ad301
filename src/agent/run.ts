import type { Conversation } from './conversation.js';
import type { AgentEvent } from './events.js';
import type { FunctionNames } from './function-names.js';
import type { Retry } from './provider.js';
import type { Settings } from './settings.js';
import type { LazySources, Page, ToolSource } from './source.js';

export type Change = (conversation: Conversation) => Conversation;

/**
 * What the loop works with. The loop keeps nothing that matters outside the conversation, so it can be
 * abandoned at any `await` and started again from the saved state.
 */
export interface Run {
  /** Aborted when the turn is stopped or the page is left. After that, `update` throws. */
  readonly signal: AbortSignal;
  readonly sources: readonly (ToolSource | LazySources)[];
  readonly page: Page;
  readonly names: FunctionNames;
  /** The controller of each running call, by its id. */
  readonly controllers: Map<string, AbortController>;
  conversation(): Conversation;
  settings(): Settings;
  update(change: Change): void;
  /** As `update`, for a reply that is still arriving: shown, but not worth saving yet. */
  preview(change: Change, retry?: Retry): void;
  /** Resolves when the store has dealt with all updates so far: to its error, if it rejected the last. */
  saved(): Promise<Error | undefined>;
  /** Resolves when the test holds, which is checked after each change. */
  until(test: () => boolean): Promise<void>;
  emit(event: AgentEvent): void;
}
