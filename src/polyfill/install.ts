import { fail, methods, registry } from './context.js';
import type { Host, HostedContext, View } from './host.js';

/** Looking for forms reads the whole document, so a page that keeps changing is read only this often. */
const SCAN_MS = 250;

/** No observer sees into shadow trees, and finding them reads every element, so only a listing goes `deep`. */
const hasForm = (root: Document | ShadowRoot, deep?: boolean): unknown =>
  root.querySelector('form[toolname]') ||
  (deep && [...root.querySelectorAll('*')].some(({ shadowRoot }) => shadowRoot && hasForm(shadowRoot, deep)));

/** Gives a window's document a `modelContext`, unless it has one that is not ours to serve. */
export function install(view: View) {
  const existing = view.document.modelContext as HostedContext | undefined;
  const context = existing ?? (new EventTarget() as HostedContext);
  const host = context[Symbol.for('webmcp-chat.host')] ?? ({ view, tools: new Map() } as Host);
  // A frame's own copy takes over from an ancestor's, since only the frame itself can post messages in its name.
  if (!isSecureContext || (existing && !(view === window && host.lent))) return;

  Object.assign(host, registry(host, view, context), { lent: view !== window, frames: undefined, refresh });
  Object.assign(context, methods(host), {
    [Symbol.for('webmcp-chat.host')]: host,
    [Symbol.for('webmcp-chat.polyfill')]: true,
  });
  if (!existing) {
    Object.assign(view.Document.prototype, { modelContext: context });
    for (const type of ['toolchange', 'toolactivated', 'toolcancel'] as const) {
      context[`on${type}`] = null;
      context.addEventListener(type, (event) => context[`on${type}`]?.(event));
    }
  }

  // Until the forms part replaces these, no submit comes from an agent.
  const { prototype } = view.SubmitEvent;
  if (!('agentInvoked' in prototype)) {
    Object.assign(prototype, {
      agentInvoked: false,
      respondWith: () => fail('InvalidStateError', 'Invalid event'),
    });
  }

  let frameCount = 0;
  /** While this is set, changes to the page schedule no scan. */
  let timer = 0;

  /** A part that failed to load is tried again by the next listing, and not by every scan of a busy page. */
  const attach = <Part>(part: 'frames' | 'forms', chunk: Promise<{ default: (host: Host) => Part }>) =>
    chunk.then(
      (module) => {
        timer = 0;
        return module.default(host);
      },
      () => {
        host[part] = undefined;
        timer = 1;
      },
    );

  async function refresh(deep?: boolean, hasFrames = view !== top) {
    // A window on another origin shows no prototype. A frame that this script served may have gone there.
    if (!Object.getPrototypeOf(view)) return;
    // A new frame keeps its first window when it loads a same-origin page, so that page's scripts find the API.
    for (let i = 0; i < view.length; i++) {
      hasFrames = true;
      if (Object.getPrototypeOf(view[i])) install(view[i] as View);
    }
    if (hasFrames) host.frames ??= attach('frames', import('./frames/index.js'));
    if (hasForm(view.document, deep)) {
      host.forms ??= attach('forms', import('./forms/index.js'));
    }
    (await host.forms)?.(deep);
    return host.frames;
  }

  new MutationObserver(() => {
    if (frameCount < view.length) void host.refresh();
    frameCount = view.length;
    timer ||= window.setTimeout(() => {
      timer = 0;
      void host.refresh();
    }, SCAN_MS);
  }).observe(view.document, { subtree: true, childList: true, attributeFilter: ['toolname'] });

  // What polyfills tell each other is kept from the page's listeners. Chromium calls those of a window in the
  // order they were added, and other browsers call capturing ones first.
  view.addEventListener(
    'message',
    async (event) => {
      if (typeof event.data !== 'string' || !event.data.startsWith('{"webmcp-chat"')) return;
      event.stopImmediatePropagation();
      if (!host.lent) (await (host.frames ?? host.refresh(false, true)))?.receive(event);
    },
    true,
  );
  void refresh();
}
