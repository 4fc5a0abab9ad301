import type { CallAnswer, ListedTool } from '../../shared/server-tools.js';
import type { Validation } from '../../shared/validation/validate.js';
import { digest, type JsonObject } from '../../shared/values.js';
import type { Visitor } from '../limits/visitor.js';
import type { ToolContext } from './options.js';

/** A tool of the owner's or of an MCP server. */
export interface RelayTool {
  listed: ListedTool;
  validate(input: JsonObject): Validation;
  /** If it rejects, the call may have taken effect, and the error is for the log alone. */
  run(input: JsonObject, context: ToolContext, visitor: Visitor): Promise<CallAnswer>;
}

/** Only these fields leave the relay. */
export function listedTool(tool: Omit<ListedTool, 'version'>): ListedTool {
  const { name, title, description, inputSchema, annotations } = tool;
  const fields = { name, title, description, inputSchema, annotations };
  return { ...fields, version: digest(JSON.stringify(fields)) };
}
