import type { JsonObject } from '../agent/conversation.js';
import type { ChatState } from '../chat/state.js';

/** Draws a site's own card for a finished call. Return nothing to keep the standard one. */
export type Renderer = (call: {
  /** The result, parsed if it is JSON. */
  result: unknown;
  input: JsonObject;
  origin: string;
}) => Node | string | null | undefined;

/** Also says what a call would do, beside its real arguments, while it waits for approval. */
export interface RendererPair {
  result?: Renderer;
  approval?: (call: { input: JsonObject; origin: string }) => ReturnType<Renderer>;
}

export interface Appearance {
  open: boolean;
  /** `framed`: fills an iframe whose host shows it as a floating panel, so it has Close but no shell. */
  mode: 'floating' | 'inline' | 'framed';
  docked?: boolean;
  /** It is the whole of a `frame-src` iframe. */
  hosted?: boolean;
  lang: string;
  /** The page's direction. */
  dir: 'ltr' | 'rtl';
  /** The site's overrides of the UI's texts. */
  strings?: Record<string, string>;
  heading?: string;
  greeting?: string;
  /** The site's instructions, which are never shown. An image that they name is trusted. */
  instructions?: string;
  suggestions: string[];
  imageOrigins: string[];
  /** By tool name. */
  renderers?: Record<string, Renderer | RendererPair>;
}

/** `draft` is read only when `conversationId` changes. After that the composer owns it. */
export interface PanelState extends Appearance, ChatState {
  /** The page that the visitor is on, for resolving links and telling same-site ones. */
  pageUrl: string;
  /** Present with `debug`: the inspector's element, which the panel offers as a second view. */
  inspector?: HTMLElement;
}

/** What the panel asks of the page around it. Everything about the chat goes to the store, as a command. */
export interface PageActions {
  close(): void;
  /** `framed` only: asks the host to lower or raise its sheet. */
  lower?(lowered: boolean): void;
  /** A plain click on a same-site link. The panel has prevented the default. */
  navigate(url: string): void;
}

export interface View<State> {
  update(state: State): void;
  dispose(): void;
}

export interface LauncherState {
  open: boolean;
  unread: boolean;
  /** `failed`: the panel's code did not arrive, and a click tries again. */
  loading: 'idle' | 'busy' | 'failed';
  heading?: string;
  lang: string;
  strings?: Record<string, string>;
}

export interface LauncherCommands {
  toggle(this: void): void;
  /** The visitor points at or focuses the launcher. */
  intend(this: void): void;
}

/** The floating shell around the iframe of `frame-src`. */
export interface FramePanelState {
  open: boolean;
  mode: 'floating' | 'inline';
  docked: boolean;
  lowered: boolean;
  label: string;
  /** Absent until the frame's chat has answered. Until then the frame may have no Close of its own. */
  hasTurn?: boolean;
}
