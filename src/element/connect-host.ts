/** What an element needs only inside the iframe of a `frame-src`. */
export { joinHost } from '../frame/guest.js';
export { withHostSettings } from './framed-settings.js';

export function applyTheme(element: HTMLElement, theme: Record<string, string>): void {
  for (const [name, value] of Object.entries(theme))
    if (name.startsWith('--webmcp-chat-')) element.style.setProperty(name, value);
}
