import type { JsonObject, Outcome } from '../agent/conversation.js';
import type { Tool } from '../agent/tool.js';
import type { SiteToolEntry } from './seen-tools.js';

export interface ToolReport {
  tool: Tool;
  /** When the visitor is asked, in words. */
  consent: string;
  /** Why the model does not get the tool, if it does not. */
  withheld?: string;
  /** The function definition as it goes to the model. */
  definition?: object;
  /** What mapping changed on the way there. */
  changes: string[];
  /** Departures from the guide to writing tools. */
  findings: string[];
}

export interface TimelineEntry {
  label: string;
  /** `performance.now()` at the start. */
  startedAt: number;
  /** Milliseconds. Absent until it has ended. */
  duration?: number;
  outcome: string;
  tokens?: string;
}

export interface Report {
  runtime: string;
  /** Tools that were left out, and frames that could not be reached. */
  problems: string[];
  tools: ToolReport[];
  /** The tools seen on the site's pages so far. */
  siteTools: SiteToolEntry[];
  timeline: readonly TimelineEntry[];
}

export type RunTool = (tool: Tool, input: JsonObject, signal: AbortSignal) => Promise<Outcome>;
