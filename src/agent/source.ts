/** The ports through which the agent reaches tools and the visitor's page. */
import type { JsonObject, PageLocation, Part, ToolRecord } from './conversation.js';
import type { Issue, Tool } from './tool.js';

export type Execution =
  /** `failed`: the result is the tool's own report of an error. `untrusted`: strangers may have written it. */
  | { type: 'result'; text: string; failed: boolean; untrusted?: boolean; parts?: Part[] }
  /** A form was submitted and this page is on its way out. */
  | { type: 'navigating' }
  | { type: 'threw'; message: string }
  /** The call started and has no result. By default, that is because the tool or its frame went away. */
  | { type: 'lost'; cause?: string }
  /** The tool went away just before the call, which did not start. */
  | { type: 'unavailable' };

/** A place that tools come from. Naming, validation and consent are the agent's, for every source alike. */
export interface ToolSource {
  /**
   * The tools, after a bounded wait if there is a sign that they are changing or that `wantedKey` is on its way.
   * It never rejects, and an unchanged tool is the same object as last time.
   */
  listSettled(signal: AbortSignal, wantedKey?: string): Promise<Tool[]>;
  /** Runs the tool at most once. `setDraft` reports whether the call has so far only filled in a form. */
  execute(
    tool: Tool,
    input: JsonObject,
    signal: AbortSignal,
    setDraft?: (isDraft: boolean) => void,
  ): Promise<Execution>;
  /** In place of the check against `inputSchema`. Gives the input to run with, and what is wrong with it. */
  validate?(tool: Tool, input: JsonObject): Promise<{ input: JsonObject; issues: Issue[] }>;
  /** In place of the keyword search. Gives those of its tools that match the query, best first. */
  search?(tools: readonly Tool[], query: string): Promise<Tool[]>;
}

/** The tools of all sources at one moment. */
export interface Toolbox {
  /** What the model may call, by function name. */
  tools: Map<string, Tool>;
  sourceOf(tool: Tool): ToolSource;
  /** The definition that the model gets. The site's list wins here, so that it is the same on every page. */
  advertised(tool: Tool): Tool;
}

/** The page that the visitor is on. Outside a browser there is none, so every method is optional. */
export interface Page {
  locate?(): Promise<PageLocation>;
  /** The origins that are not foreign, the visitor's page first. */
  homeOrigins?(): string[];
  /** Resolves at once, unless the page may be on its way out: then only if it stays after all. */
  whenStaying?(signal: AbortSignal): Promise<void>;
  /** Whether a running call is waiting for the visitor, in a form or in the site's own dialog. */
  waitsForVisitor?(tool: ToolRecord): 'form' | 'dialog' | undefined;
  /** What the page that a form led to says of the submission. */
  pageResult?(): Promise<Execution>;
  /** Whether leaving would lose something that the visitor has typed. */
  hasTypedInput?(): Promise<boolean>;
  /** Starts to go to another page of the site. */
  open?(url: string): Promise<void>;
}
