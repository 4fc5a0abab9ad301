import type { Conversation } from './conversation.js';

export interface Store {
  /**
   * Records the conversation. A call that may change something starts only after this has resolved,
   * and not at all if it rejects.
   * A store that failed to record a change must not hand the conversation over (see `Handover`).
   * With `isCopy`, another tab may be working on the same conversation, and its record must be left alone.
   */
  save(conversation: Conversation, isCopy?: boolean): void | Promise<void>;
  /** Called often while a reply arrives, for a store that wants to keep the text so far. */
  preview?(conversation: Conversation): void;
}
