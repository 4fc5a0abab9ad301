/** Whether the visitor has used a widget in this tab, and left it open. */
import type { SettingsElement } from './properties.js';
import { readSetting } from './settings.js';

const inThisPage = new Map<string, string>();

const keyOf = ({ id }: Element) => `webmcp-chat.open:${id}`;

/** Whether this page is the iframe of a `frame-src`, which gives it that name. */
export const isHosted = (): boolean => parent !== window && window.name === 'webmcp-chat';

/** Under `frame-src`, the open state is the host's. */
const isStored = (element: SettingsElement) => readSetting(element, 'history') !== 'none' && !isHosted();

export function recallOpen(element: SettingsElement): boolean | undefined {
  let state: string | null | undefined = inThisPage.get(element.id);
  try {
    if (isStored(element)) state = sessionStorage.getItem(keyOf(element)) ?? state;
  } catch {
    // Storage is blocked, which the panel reports once it is open.
  }
  return state ? state === 'true' : undefined;
}

export function rememberOpen(element: SettingsElement, open: boolean): void {
  inThisPage.set(element.id, `${open}`);
  try {
    if (isStored(element)) sessionStorage.setItem(keyOf(element), `${open}`);
  } catch {
    // As above.
  }
}
