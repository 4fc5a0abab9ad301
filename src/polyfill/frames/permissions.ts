import { allowsTools } from '../../shared/allow-attribute.js';
import type { Channel } from './channel.js';
import type { Peer } from './peer.js';
import { iframesIn, isSameOrigin } from './tree.js';

/** `undefined` when an embedding page does not say, because it has no polyfill or hangs. */
export type Verdict = boolean | undefined;

/**
 * Works out `allow="tools"`. Only a frame's parent can read that attribute, so each link up to the top is
 * read directly or vouched for by that parent. No frame is believed about itself.
 */
export class Permissions {
  /** By peer, or for this document. Like the browser's, a verdict lasts for the document. */
  readonly #verdicts = new WeakMap<object, Promise<Verdict>>();

  constructor(
    private readonly view: Window,
    private readonly channel: Channel,
  ) {}

  ofSelf() {
    return this.#remember(this.view.document, () => this.of(this.view, origin));
  }

  ofPeer(peer: Peer) {
    return this.#remember(peer, () => this.of(peer.window, peer.origin));
  }

  async of(frame: Window, frameOrigin: string): Promise<Verdict> {
    const { parent } = frame;
    if (!parent) return false;
    if (parent === frame) return true;
    if (isSameOrigin(parent)) return readLink(frame, frameOrigin) && this.of(parent, origin);

    const peer = await this.channel.peerIn(parent);
    if (!peer) return undefined;
    const [link, above] = await Promise.all([
      peer.ask({ type: 'vouch', origin: frame === this.view ? undefined : frameOrigin }),
      this.ofPeer(peer),
    ]);
    return link === false || above === false ? false : link === true ? above : undefined;
  }

  /** A window cannot be named in a message, so a question about a third frame names its origin. */
  async vouch(asker: Peer, frameOrigin?: string): Promise<boolean> {
    if ((await this.ofSelf()) === false) return false;
    if (frameOrigin === undefined)
      return asker.window.parent === this.view && readLink(asker.window, asker.origin);
    for (const iframe of iframesIn(this.view.document)) {
      if (allowsTools(iframe, origin, frameOrigin)) return true;
    }
    return false;
  }

  #remember(subject: object, find: () => Promise<Verdict>) {
    let verdict = this.#verdicts.get(subject);
    if (!verdict) {
      this.#verdicts.set(subject, (verdict = find()));
      void verdict.then((known) => known ?? this.#verdicts.delete(subject));
    }
    return verdict;
  }
}

/** Whether a frame whose parent is on this origin is allowed by that parent. */
function readLink(frame: Window, frameOrigin: string) {
  const element = isSameOrigin(frame) ? frame.frameElement : iframeOf(frame);
  return !!element && allowsTools(element, origin, frameOrigin);
}

function iframeOf(frame: Window) {
  for (const iframe of iframesIn(frame.parent.document)) if (iframe.contentWindow === frame) return iframe;
  return undefined;
}
