import type { Attachment } from '../agent/conversation.js';
import type { Dispatch } from '../chat/commands.js';
import type { PageActions, PanelState } from './contract.js';
import type { en } from './texts/en.js';

export interface Composed {
  text: string;
  files: Attachment[];
}

/** The composer's field and files, as other views use them. */
export interface Composer {
  input: HTMLTextAreaElement;
  attachments: Attachment[];
  /** A refusal, shown above the composer until the text changes. */
  warning?: string;
  /** Set while a sent message is being edited. `end` resends it if given the changed one, and otherwise cancels. */
  editing?: {
    original: readonly Attachment[];
    displaced: Composed;
    view(): unknown;
    end(changed?: Composed): void;
  };
  setText(this: void, text: string): void;
  /** Sends a text that the visitor picked, with the attached files. What they have typed stays. */
  send(this: void, text: string): void;
}

/** What every view of one panel shares. */
export interface Ui {
  root: ShadowRoot;
  state: PanelState;
  dispatch: Dispatch;
  page: PageActions;
  /** Aborts when the panel is disposed. */
  signal: AbortSignal;
  /** The texts in force. A lazy view lays them over its own English ones. */
  t: typeof en;
  draft: Composer;
  /** The dictation or reading in progress, and the field or reply that it belongs to. */
  voice?: { source: HTMLElement; stop(): void };
  /** The thread whose deletion waits for a second click. */
  deleting?: string;
  /** Set while a dialog of the page keeps the visitor from the chat. */
  blockedView?: () => unknown;
  /** Draws everything again after a change that is not in `state`. */
  redraw(): void;
  /** A lazy module if it is here. If not, it is fetched and the panel redrawn. */
  need<Module>(load: () => Promise<Module>): Module | undefined;
  /** Says something once to screen readers. */
  announce(text: string): void;
  /** Shows a refusal above the composer. */
  warn(text: string): void;
}

export const isShown = ({ state }: Ui): boolean => state.open || state.mode !== 'floating';

/** For a module that a click needs. */
export function withModule<Module>(ui: Ui, load: () => Promise<Module>, use: (module: Module) => unknown) {
  return load().then(use, () => ui.warn(ui.t.loadFailed));
}

/** For a module that the chat can do without. The next occasion asks for it again. */
export function inBackground<Module>(load: () => Promise<Module>, use: (module: Module) => unknown): void {
  load().then(use, () => {});
}
