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
}

export interface Issue {
  /** A JSON Pointer into the arguments. */
  path: string;
  message: string;
}

export type Execution =
  /** `failed`: the result is the tool's own report of an error. */
  | { type: 'result'; text: string; failed: boolean }
  /** A form was submitted and this page is on its way out. */
  | { type: 'navigating' }
  | { type: 'threw'; message: string }
  /** The call started and has no result. By default, that is because the tool or its frame went away. */
  | { type: 'lost'; cause?: string }
  /** The tool went away just before the call, which did not start. */
  | { type: 'unavailable' };

export interface ToolSource {
  /**
   * The tools, after a bounded wait if there is a sign that they or the page are changing. It never rejects, and
   * an unchanged tool is the same object as last time.
   */
  listSettled(signal: AbortSignal, wantedKey?: string): Promise<Tool[]>;
  /** Resolves at once, unless the page may be on its way out: then only if it stays after all. */
  whenStaying?(signal: AbortSignal): Promise<void>;
  /** In place of the check against `inputSchema`. Gives the input to run with, and what is wrong with it. */
  validate?(tool: Tool, input: JsonObject): Promise<{ input: JsonObject; issues: Issue[] }>;
  /** Runs the tool at most once. */
  execute(tool: Tool, input: JsonObject, signal: AbortSignal): Promise<Execution>;
  /** Whether a running call is waiting for the visitor, in a form or in the site's own dialog. */
  waitsForVisitor(tool: ToolRecord): 'form' | 'dialog' | undefined;
  /** What the page that a form led to says of the submission. */
  pageResult(): Promise<Execution>;
  /** In place of the keyword search. Gives the tools that match the query, best first. */
  search?(tools: readonly Tool[], query: string): Promise<Tool[]>;
  /** The origins that are not foreign, the visitor's page first. */
  homeOrigins(): string[];
}

export function recordOf(tool: Tool): ToolRecord {
  const { key, version, name, title, origin, foreign, readOnly, consequential, untrusted, form } = tool;
  return { key, version, name, title, origin, foreign, readOnly, consequential, untrusted, form };
}

export const grantFor = (tool: ToolRecord): string => `${tool.key} ${tool.version}`;
