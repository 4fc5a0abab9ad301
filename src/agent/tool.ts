import type { JsonObject, ToolRecord } from './conversation.js';

export interface Tool extends ToolRecord {
  description: string;
  inputSchema?: JsonObject;
  outputSchema?: JsonObject;
  debugging: boolean;
  /** The runtime does not report `consequentialHint`, so any tool that writes might have it. */
  hintsDropped: boolean;
  /** Registered by a frame inside the page, not by the page itself. */
  framed: boolean;
  /** Set when the tool is known but not here: the URL of the page that has it. */
  page?: string;
  /** One of our own, which touches nothing outside the conversation and so never asks. */
  internal?: boolean;
  /** One of our own. It is offered however many tools there are, unless the site has one of the same name. */
  builtin?: boolean;
  /** Its definition quotes page content that strangers may have written. */
  untrustedDefinition?: boolean;
  /** A sentence on when to use it, which goes with each message, since models overlook a description. */
  tip?: string;
  /** It opens a page, through its source's `depart`. Its source's `validate` judges the address. */
  navigates?: boolean;
  /** Its source's `viewPage` shows the model the page without a call. */
  viewsPage?: boolean;
}

export type { Issue } from '../shared/validation/issues.js';

export function recordOf(tool: Tool): ToolRecord {
  const { key, version, name, title, origin, foreign, readOnly, consequential, untrusted, form } = tool;
  return { key, version, name, title, origin, foreign, readOnly, consequential, untrusted, form };
}

export const grantFor = (tool: ToolRecord): string => `${tool.key} ${tool.version}`;
