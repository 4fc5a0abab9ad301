import './polyfill/index.js';
import { WebMCPChat } from './element/element.js';
import { watchRegistrations } from './sources/page/returned-values.js';

watchRegistrations();

// A second copy of the script leaves the first one's element in place.
if (!customElements.get('webmcp-chat')) customElements.define('webmcp-chat', WebMCPChat);

export { WebMCPChat };
export type * from './chat/public-types.js';
export type { WebMCPChatEventMap } from './element/events.js';
export type { Renderer, RendererPair } from './ui/contract.js';

declare global {
  interface HTMLElementTagNameMap {
    'webmcp-chat': WebMCPChat;
  }
}
