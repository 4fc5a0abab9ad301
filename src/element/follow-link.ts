import { fire } from './events.js';
import type { SettingsElement } from './properties.js';

/** Whether the site's router takes an address. */
export const offerToRouter = (element: SettingsElement, url: string): boolean =>
  !fire(element, 'navigate', { url });

/** Goes to a page of this site, unless the site's router takes it. */
export function openPage(element: SettingsElement, url: string, page: Document): void {
  if (!offerToRouter(element, url)) page.location.assign(url);
}

/** For a link that the visitor clicked. A phone's sheet would cover the page that they asked to see. */
export function followLink(element: SettingsElement, url: string, page: Document): void {
  if (element.shadowRoot!.querySelector('[aria-modal]')) element.open = false;
  openPage(element, url, page);
}
