import type { Frames, Host } from '../host.js';
import { CrossOrigin } from './cross-origin.js';
import { callIn, hostsAround, listIn } from './same-origin.js';
import { hostOf, onGone } from './tree.js';

/** Joins a document to the rest of its frame tree: directly within its origin, and by messages beyond it. */
export default function attachFrames(host: Host): Frames | undefined {
  const { view } = host;
  // A frame that an ancestor's script served may have navigated while this chunk loaded.
  if (hostOf(view) !== host) return undefined;
  const crossOrigin = new CrossOrigin(host);

  function tellSameOrigin() {
    for (const other of hostsAround(view)) if (other !== host) other.emit('toolchange');
  }

  async function check() {
    if ((await crossOrigin.permissions.ofSelf()) !== false) return;
    host.tools.clear();
    throw new DOMException(
      'Access to the feature "tools" is disallowed by permissions policy. The iframe needs allow="tools".',
      'NotAllowedError',
    );
  }

  // The parent cannot find a frame in a shadow tree by itself.
  const parent = view.parent && view.parent !== view ? hostOf(view.parent) : undefined;
  if (parent) {
    (parent.met ??= new Set()).add(view);
    void parent.refresh(false, true);
  }

  onGone(view, () => {
    if (host.tools.size === 0) return;
    host.tools.clear();
    tellSameOrigin();
  });

  // A frame that has navigated has a new window to serve, and perhaps forms.
  view.document.addEventListener(
    'load',
    ({ target }) => {
      const frame = (target as HTMLIFrameElement).contentWindow;
      if (frame) void host.refresh().then(() => hostOf(frame)?.refresh());
    },
    true,
  );

  return {
    check,

    async list(fromOrigins) {
      await check();
      const sameOrigin = hostsAround(view).map(async (other) =>
        other === host ? host.list() : listIn(other),
      );
      return (await Promise.all([...sameOrigin, crossOrigin.list(fromOrigins)])).flat();
    },

    async call(tool, input, signal) {
      await check();
      const target = tool.window;
      if (target === view) return host.call(tool, input, signal);
      if (target.closed) throw new DOMException('The frame of the tool went away', 'UnknownError');
      const other = target.top === view.top && hostOf(target);
      return other ? callIn(other, view, tool, input, signal) : crossOrigin.call(target, tool, input, signal);
    },

    announce(exposedTo) {
      tellSameOrigin();
      crossOrigin.announce(exposedTo);
    },

    receive: (event) => crossOrigin.channel.receive(event),
  };
}
