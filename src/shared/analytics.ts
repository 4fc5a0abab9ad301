/** What an element with `analytics` tells the relay. None of it is text of the conversation. */
export const CONVERSATION_HEADER = 'x-conversation-id';
export const EVENTS_PATH = '/chat/page-events';

export const conversationOf = ({ headers }: Request): string | undefined =>
  headers.get(CONVERSATION_HEADER)?.match(/^[!-~]{1,128}$/)?.[0];

export type PageEvent =
  /** `code` is the assistant's error code, and absent if the tool itself reported the error. */
  | { type: 'tool-failure'; tool: string; code?: string | undefined }
  /** `feedback` is absent if the visitor took their rating back. */
  | { type: 'rating'; messageId: string; feedback?: 'up' | 'down' | undefined };
