import type { Host } from '../host.js';
import { decode, encode, type Message } from './messages.js';
import { Peer } from './peer.js';
import { childrenOf, isSameOrigin, onGone, windowsAround } from './tree.js';

/** How long after the start other frames get to answer the first greeting. Later, nothing waits for a stranger. */
const GRACE_MS = 1000;
/** A parent whose polyfill loads late cannot find a frame in a shadow tree, so the frame keeps calling. */
const RETRY_MS = [500, 1500, 4000, 10_000, 30_000];

export interface Listener {
  met(peer: Peer): void;
  /** The peer went away, or speaks again after a silence. */
  changed(peer: Peer): void;
  message(peer: Peer, message: Message): void;
}

/** Finds the documents that run the polyfill, and passes on only what truly comes from one of them. */
export class Channel {
  readonly peers = new Map<Window, Peer>();
  readonly #id = crypto.randomUUID();
  #awaited?: Map<Window, (() => void)[]>;

  constructor(
    private readonly host: Host,
    private readonly listener: Listener,
  ) {
    // A lent script would post in its own window's name, and no origin list can name an opaque origin.
    if (host.view !== window || origin === 'null') return;

    this.#awaited = new Map(this.#greet().map((other) => [other, []]));
    setTimeout(() => this.#awaited?.forEach((_, other) => this.#stopWaitingFor(other)), GRACE_MS);
    const { parent } = window;
    for (const delay of parent === window ? [] : RETRY_MS) {
      setTimeout(() => this.peers.has(parent) || this.#hello(parent), delay);
    }
    onGone(window, () => this.peers.forEach((peer) => peer.send({ type: 'bye' })));
  }

  /** The peer in a window. Just after the start, this waits for its answer to the greeting. */
  async peerIn(other: Window) {
    const waiters = this.#awaited?.get(other);
    if (waiters) await new Promise<void>((resolve) => waiters.push(resolve));
    return this.peers.get(other);
  }

  receive({ data, origin, source }: MessageEvent<string>) {
    const message = decode(data);
    if (!message || !this.#awaited || origin === 'null') return;
    const sender = source as Window | null;
    const peer = this.#identify(sender, origin, message.from) ?? this.#meet(sender, origin, message);
    if (!peer) return;

    const wasQuiet = peer.quiet;
    peer.receive(message);
    if (wasQuiet) this.listener.changed(peer);
    if (message.type === 'bye') this.#drop(peer);
    else if (message.type === 'greet') this.#greet();
    else this.listener.message(peer, message);
  }

  /** The last words of an unloading document can arrive without a source window. Its id then stands in. */
  #identify(sender: Window | null, origin: string, id: string) {
    const candidates = sender ? [this.peers.get(sender)] : [...this.peers.values()];
    return candidates.find((peer) => peer?.id === id && peer.origin === origin);
  }

  #meet(sender: Window | null, origin: string, { type, from }: Message & { from: string }) {
    // Popups and openers are outside the frame tree.
    if ((type !== 'hello' && type !== 'welcome') || !sender || sender === window || sender.top !== top)
      return;
    for (const old of this.peers.values()) if (old.window === sender || old.window.closed) this.#drop(old);

    const indexed = new Set(childrenOf(window));
    for (const other of this.peers.values()) {
      if (other.window.parent === window && !indexed.has(other.window)) other.send({ type: 'greet' });
    }
    const peer = new Peer(sender, origin, from, this.#id, (closed) => this.#drop(closed));
    this.peers.set(sender, peer);
    (this.host.met ??= new Set()).add(sender);
    if (type === 'hello') peer.send({ type: 'welcome' });
    this.#stopWaitingFor(sender);
    this.listener.met(peer);
    return peer;
  }

  #drop(peer: Peer) {
    this.peers.delete(peer.window);
    peer.close();
    this.listener.changed(peer);
  }

  /** Same-origin windows are reached directly, and need a greeting only from a child that they cannot see. */
  #greet() {
    const strangers = windowsAround(window).filter(
      (other) => other !== window && !this.peers.has(other) && (other === parent || !isSameOrigin(other)),
    );
    strangers.forEach((other) => this.#hello(other));
    return strangers;
  }

  #hello(other: Window) {
    other.postMessage(encode({ type: 'hello' }, this.#id), '*');
  }

  #stopWaitingFor(other: Window) {
    this.#awaited?.get(other)?.forEach((resolve) => resolve());
    this.#awaited?.delete(other);
  }
}
