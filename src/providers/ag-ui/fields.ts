export const KEY = 'agUi';

/** One of the agent's messages, kept in `opaque` so that it goes back under its own id. */
export type Block = {
  id: string;
  role: 'assistant' | 'reasoning';
  content: string;
  encryptedValue?: string;
};

/** An interrupt that wants more than a yes or a no. It is shown as text, and cancelled by the next run. */
export type Question = { role: 'interrupt'; id: string };

/** Kept in a call's `opaque`. */
export type CallFields = {
  parentId?: string;
  resultId?: string;
  encryptedValue?: string;
  interruptId?: string;
  /** The interrupt wants `true` or `false`, and not `{ approved }`. */
  wantsBoolean?: boolean;
  /** The card stands for an interrupt alone. The agent made no call. */
  isInterruptOnly?: boolean;
};
