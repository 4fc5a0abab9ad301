import { runInPage, type PageCall } from '../sources/builtin/index.js';
import { offerToRouter } from './follow-link.js';
import type { SettingsElement } from './properties.js';
import { readSetting } from './settings.js';

/** Runs a built-in tool's work in `page`, if this element's own `builtin-tools` allows it. */
export const callPage = (element: SettingsElement, page: Document, call: PageCall): Promise<unknown> =>
  runInPage(
    { document: page, route: (url) => offerToRouter(element, url) },
    readSetting(element, 'builtinTools'),
    call,
  );
