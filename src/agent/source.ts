/** The ports through which the agent reaches tools and the visitor's page. */
import type { ApprovalReason, JsonObject, Message, PageLocation, Part, ToolRecord } from './conversation.js';
import type { Issue, Tool } from './tool.js';

export interface Result {
  type: 'result';
  text: string;
  /** The text is the tool's own report of an error. */
  failed: boolean;
  /** Strangers may have written it. */
  untrusted?: boolean;
  parts?: Part[];
  /** The call led to a page. If the site lets the model read pages, what that one says is added to the text. */
  withPage?: boolean;
}

/** `screen` is what the visitor is looking at, and `arrival` the start of a page that has just opened. */
export type PageView = 'screen' | 'arrival';

export type Execution =
  | Result
  /** A form was submitted and this page is on its way out. */
  | { type: 'navigating' }
  | { type: 'threw'; message: string }
  /** The call started and has no result. By default, that is because the tool or its frame went away. */
  | { type: 'lost'; cause?: string }
  /** The call did not start. By default, that is because the tool went away just before. */
  | { type: 'unavailable'; cause?: string }
  /** The call did not start, because a check of the source's own refused its input. */
  | { type: 'invalid'; issues: Issue[] };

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
    call?: { id: string; conversationId: string },
  ): Promise<Execution>;
  /**
   * In place of the check against `inputSchema`. Gives the input to run with, what is wrong with it, and any
   * reason to ask the visitor about this input, which no setting waives.
   */
  validate?(
    tool: Tool,
    input: JsonObject,
    messages: readonly Message[],
    signal: AbortSignal,
  ): Promise<{ input: JsonObject; issues: Issue[]; ask?: ApprovalReason }>;
  /** For a `manual` form: whether filling it in would replace text of the visitor's. */
  replacesTyping?(tool: Tool, input: JsonObject): Promise<boolean>;
  /** Runs a tool that `navigates`. If another page loads before this resolves, `execute` gives the result there. */
  depart?(tool: Tool, input: JsonObject, isApproved: boolean, signal: AbortSignal): Promise<Execution>;
  /** For a tool that `viewsPage`. */
  viewPage?(view: PageView): Promise<Result>;
  /** In place of the keyword search. Gives those of its tools that match the query, best first. */
  search?(tools: readonly Tool[], query: string): Promise<Tool[]>;
}

/** Sources whose code loads on first use. It never rejects, and is called for each listing. */
export type LazySources = () => Promise<ToolSource[]>;

/** The tools of all sources at one moment. */
export interface Toolbox {
  sources: readonly ToolSource[];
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
