/** What the browser and the relay say to each other about the relay's tools. Both routes take a POST of JSON. */
import type { Issue } from './validation/issues.js';
import type { JsonObject } from './values.js';

export const LIST_PATH = '/server-tools/list';
export const CALL_PATH = '/server-tools/call';

export interface ListedTool {
  name: string;
  /** Changes when the rest does. */
  version: string;
  title?: string | undefined;
  description: string;
  inputSchema?: JsonObject | undefined;
  annotations?: Record<string, boolean | undefined> | undefined;
}

export interface ToolList {
  tools: ListedTool[];
  /** An MCP server has not answered yet, so a later list may be longer. */
  partial: boolean;
}

export interface CallRequest {
  /** The idempotency key. */
  id: string;
  conversationId: string;
  name: string;
  /** Of the definition that the visitor agreed to. */
  version: string;
  input: JsonObject;
}

/** Comes with status 200. A status from 400 to 499 means that the call did not start. */
export type CallAnswer =
  | { type: 'result'; text: string }
  | { type: 'threw'; message: string }
  /** It started, and may have taken effect. */
  | { type: 'lost'; cause: string }
  /** These two did not start. */
  | { type: 'unavailable'; cause: string }
  | { type: 'invalid'; issues: Issue[] };
