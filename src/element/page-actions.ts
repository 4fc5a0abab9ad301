import { runInPage, type PageCall } from '../sources/builtin/index.js';
import { fire } from './events.js';
import type { SettingsElement } from './properties.js';
import { readSetting } from './settings.js';

/** What a chat may ask of the visitor's page. Under `frame-src`, the frame calls these on its host. */
export function pageActions(element: SettingsElement, page: Document) {
  /** Returns whether the site's router takes the address. */
  const route = (url: string) => !fire(element, 'navigate', { url });
  const close = () => void (element.open = false);

  /** Goes to a page of this site, unless the site's router takes it. */
  function open(url: string) {
    if (!route(url)) page.location.assign(url);
  }

  /** For a link that the visitor clicked. A phone's sheet would cover the page that they asked to see. */
  function navigate(url: string) {
    if (element.shadowRoot!.querySelector('[aria-modal]')) close();
    open(url);
  }

  /** Runs a built-in tool's work, if this element's own `builtin-tools` allows it. */
  const callPage = (call: PageCall) =>
    runInPage({ document: page, route }, readSetting(element, 'builtinTools'), call);

  return { close, open, navigate, callPage };
}
