/** What a `frame-src` host and its frame may ask of each other. */
import type { Message } from '../agent/conversation.js';
import type { Command } from '../chat/commands.js';
import type { PageFacts } from '../chat/page-facts.js';
import type { ChatEvent, ChatState } from '../chat/state.js';
import type { JsonObject } from '../shared/values.js';
import type { PageCall } from '../sources/builtin/index.js';
import type { Sign } from '../sources/page/settling.js';
import type { FontFile } from './fonts.js';

export const FONT_TOKEN = '--webmcp-chat-font-family';

export interface HostState {
  /** The settings that a host may give its frame. */
  settings: JsonObject;
  dir: 'ltr' | 'rtl';
  /** Without query string or fragment. */
  pageUrl: string;
  /** The values of the theme's tokens on the host's element. */
  theme: Record<string, string>;
}

/** A change of the frame's store. */
export interface Patch {
  /** The host's `user` that it belongs to. Just after a change of user, that is still the previous one. */
  user: unknown;
  /** The first patch of a page, or of a user, holds the whole state. */
  isWhole: boolean;
  /** The fields that changed, apart from `messages`. */
  fields: Partial<ChatState>;
  /** The transcript from index `from` on. */
  from: number;
  messages: readonly Message[];
  events: readonly ChatEvent[];
}

export interface HostMethods {
  state: () => HostState;
  /** A hash that changes with the page's path or fragment. */
  route: () => string;
  title: () => string;
  /** The web fonts that the theme names. */
  fonts: () => Promise<FontFile[]>;
  hasTypedInput: () => Promise<boolean>;
  facts: () => Promise<PageFacts>;
  /** How many modal dialogs are open. */
  dialogs: () => number;
  patch: (patch: Patch) => void;
  /** The frame's page is unloading. */
  leaving: () => void;
  /** Work for a built-in tool, which the host does only if its own `builtin-tools` names that tool. */
  callPage: (call: PageCall) => Promise<unknown>;
  close: () => void;
  lower: (lowered: boolean) => void;
  /** Follows a link that the visitor clicked. */
  navigate: (url: string) => void;
  /** As `navigate`, for a call: the panel stays open. */
  open: (url: string) => void;
}

export interface GuestMethods {
  update: (state: HostState) => void;
  notice: (sign: Sign) => void;
  dispatch: (command: Command) => Promise<void>;
}
