import type { ChatEvents } from '../chat/state.js';

export interface EventDetails extends ChatEvents {
  toggle: { open: boolean };
  /** Cancel it to follow the link with a router of your own. */
  navigate: { url: string };
}

export type WebMCPChatEventMap = {
  [Type in keyof EventDetails as `webmcp-chat-${Type}`]: CustomEvent<EventDetails[Type]>;
};

declare global {
  interface GlobalEventHandlersEventMap extends WebMCPChatEventMap {}
}

/** Returns false if a listener cancelled the event. */
export const fire = <Type extends keyof EventDetails>(
  target: EventTarget,
  type: Type,
  detail: EventDetails[Type],
) =>
  target.dispatchEvent(
    new CustomEvent(`webmcp-chat-${type}`, {
      detail,
      bubbles: true,
      composed: true,
      cancelable: type === 'navigate',
    }),
  );
