/** What a `frame-src` host and its frame may ask of each other. Endpoint, instructions and consent are not here. */
import type { Message } from './agent/conversation.js';
import type { MessageInput } from './agent/input.js';
import type { Appearance } from './appearance.js';
import type { EventDetails } from './element-events.js';
import type { PageFacts } from './page-facts.js';
import type { Sign } from './sources/page/settling.js';

export interface HostState {
  appearance: Appearance;
  user: string;
  /** The host's `history` is `none`. It can ask for less to be kept, and never for more. */
  forbidsHistory: boolean;
  /** Without query string or fragment. */
  pageUrl: string;
  /** The values of the theme's tokens on the host's element. */
  theme: Record<string, string>;
}

export interface HostMethods {
  state(): HostState;
  /** Changes with the page's path or fragment, and tells neither. */
  route(): string;
  facts(): Promise<PageFacts>;
  /** How many modal dialogs are open. */
  dialogs(): number;
  /** The messages and events that follow are this user's, and start from an empty transcript. */
  serving(user: string): void;
  /** The transcript from index `from` on. What comes before it is unchanged. */
  messages(from: number, messages: Message[]): void;
  event(type: keyof EventDetails, detail: EventDetails[keyof EventDetails]): void;
  /** The frame has read its history, and takes commands from now on. */
  ready(): void;
  /** The frame's page is going for good. */
  leaving(): void;
  close(): void;
  lower(lowered: boolean): void;
  navigate(url: string): void;
  /** As `navigate`, for a call whose tool is on that page: the panel stays open. */
  open(url: string): void;
  title(): string;
  hasTypedInput(): Promise<boolean>;
}

export interface GuestMethods {
  update(state: HostState): void;
  notice(sign: Sign): void;
  send(text: string): Promise<void>;
  stop(): void;
  reset(messages: readonly MessageInput[], isSeed?: boolean): void;
}
