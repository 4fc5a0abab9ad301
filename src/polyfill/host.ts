/** The window of a document, with its own realm's constructors. */
export type View = Window & typeof globalThis;

/** What a listing says of a tool, apart from where it lives. */
export type Definition = Omit<WebMCP.ModelContextTool, 'execute'>;

export type ListedTool = Definition & { origin: string; window: Window };

/** What identifies a tool in a call. */
export type Handle = Pick<ListedTool, 'name' | 'origin' | 'window'>;

/** `null` means that a form navigated. */
export type Result = string | null;

export interface Registration {
  /** The definition as JSON, so that every listing gets a copy of its own. */
  json: string;
  exposedTo: string[];
  run: (input: Record<string, unknown>, signal: AbortSignal) => Promise<Result>;
}

/** The rest of the frame tree, as one document sees it. The methods reject where tools are not allowed. */
export interface Frames {
  check(): Promise<void>;
  list(fromOrigins: string[]): Promise<ListedTool[]>;
  call(tool: Handle, input: string, signal: AbortSignal): Promise<Result>;
  announce(exposedTo: string[]): void;
  receive(event: MessageEvent<string>): void;
}

/** Brings the registered tools in line with the document's forms. */
export type SyncForms = (deep?: boolean) => void;

/**
 * The insides of one document's `modelContext`. The lazy parts and other copies of the polyfill get everything
 * through it, so that no chunk imports the entry and the classic script can load chunks too.
 */
export interface Host {
  view: View;
  /** Whether an ancestor's script serves this document, because it has no copy of its own. */
  lent: boolean;
  tools: Map<string, Registration>;
  frames?: Promise<Frames | void>;
  forms?: Promise<SyncForms | void>;
  /** Windows that have made themselves known, since frames in shadow trees cannot be enumerated. */
  met?: Set<Window>;
  /** Loads the lazy parts that the document needs now; `deep` looks in shadow trees too. Never rejects. */
  refresh: (deep?: boolean, hasFrames?: boolean) => Promise<Frames | void>;
  emit: (type: keyof WebMCP.ModelContextEventMap, toolName?: string) => void;
  /** Reports that a tool of this document came or went. */
  changed: (exposedTo: string[]) => void;
  list: () => ListedTool[];
  /** Rejects with `NotFoundError` only if the tool did not run. */
  call: (tool: Handle, input: string, signal: AbortSignal) => Promise<Result>;
  /** Runs page code, and turns its value or exception into what native WebMCP reports. */
  settle: (work: () => unknown, signal: AbortSignal) => Promise<string>;
}

export type HostedContext = EventTarget &
  Record<symbol, Host | undefined> &
  Record<`on${keyof WebMCP.ModelContextEventMap}`, EventListener | null>;
