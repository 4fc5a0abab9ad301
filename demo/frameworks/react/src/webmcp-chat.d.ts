import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { WebMCPChat, WebMCPChatEventMap } from 'webmcp-chat';

type ChatProps = Partial<Omit<WebMCPChat, keyof HTMLElement>> & {
  [Type in keyof WebMCPChatEventMap as `on${Type}`]?: (event: WebMCPChatEventMap[Type]) => void;
};

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'webmcp-chat': DetailedHTMLProps<HTMLAttributes<WebMCPChat>, WebMCPChat> & ChatProps;
    }
  }
}

declare global {
  /** For a form that is a tool. */
  interface SubmitEvent {
    readonly agentInvoked: boolean;
    respondWith(response: Promise<unknown>): void;
  }
}
