import type { Definition, Handle, Host, ListedTool, Result } from '../host.js';
import { Channel, type Listener } from './channel.js';
import type { CallReply, Message } from './messages.js';
import type { Peer } from './peer.js';
import { Permissions } from './permissions.js';
import { isSameOrigin, windowsAround } from './tree.js';

/** The one error that says that the tool did not run. */
const NO_TOOL = 'Tool not found';

/** Uses the tools that other origins expose to this document, and serves those that it exposes to them. */
export class CrossOrigin implements Listener {
  readonly channel: Channel;
  readonly permissions: Permissions;

  constructor(private readonly host: Host) {
    this.channel = new Channel(host, this);
    this.permissions = new Permissions(host.view, this.channel);
  }

  async list(fromOrigins: string[]): Promise<ListedTool[]> {
    if (fromOrigins.every((wanted) => wanted === origin)) return [];
    const foreign = windowsAround(this.host.view).filter((other) => !isSameOrigin(other));
    const lists = foreign.map(async (source) => {
      const peer = await this.channel.peerIn(source);
      if (!peer || !fromOrigins.includes(peer.origin) || !(await this.#mayShare(peer))) return [];
      const reply = await peer.ask({ type: 'list' });
      const tools: (Definition | null)[] = Array.isArray(reply) ? reply : [];
      peer.offersTools = tools.length > 0 || peer.quiet;
      return tools
        .filter(
          (tool): tool is Definition =>
            typeof tool?.name === 'string' && typeof tool.description === 'string',
        )
        .map((tool) => ({ ...tool, origin: peer.origin, window: source }));
    });
    return (await Promise.all(lists)).flat();
  }

  async call(target: Window, tool: Handle, input: string, signal: AbortSignal): Promise<Result> {
    const peer = this.channel.peers.get(target);
    if (peer?.origin !== tool.origin || !(await this.#mayShare(peer))) {
      throw new DOMException(NO_TOOL, 'NotFoundError');
    }
    signal.throwIfAborted();
    const reply = await peer.ask({ type: 'call', name: tool.name, input }, signal);
    const { result, error = 'The frame of the tool went away or stopped answering' } = Object(reply);
    if (typeof result === 'string' || result === null) return result;
    throw new DOMException(error, error === NO_TOOL ? 'NotFoundError' : 'UnknownError');
  }

  announce(exposedTo: string[]) {
    for (const peer of this.channel.peers.values())
      if (exposedTo.includes(peer.origin)) void this.#notify(peer);
  }

  /** A newcomer may be the parent whose word others were waiting for, so every peer is considered. */
  met() {
    for (const peer of this.channel.peers.values()) {
      if (!peer.isNotified && this.#exposedTo(peer).length > 0) void this.#notify(peer);
    }
  }

  changed(peer: Peer) {
    if (peer.offersTools) this.host.emit('toolchange');
  }

  async message(peer: Peer, message: Message) {
    const reply = (value: unknown) => 'id' in message && peer.send({ type: 'reply', id: message.id, value });
    switch (message.type) {
      case 'ping':
        return reply(true);
      case 'vouch':
        return reply(await this.permissions.vouch(peer, message.origin));
      case 'list':
        return reply(
          (await this.#mayShare(peer)) ? this.#exposedTo(peer).map(({ json }) => JSON.parse(json)) : [],
        );
      case 'call':
        return reply(await this.#serve(peer, message));
      case 'changed':
        if ((await this.permissions.ofPeer(peer)) === false) return;
        peer.offersTools = true;
        return this.changed(peer);
    }
  }

  async #serve(peer: Peer, { id, name, input }: Message & { type: 'call' }): Promise<CallReply> {
    const controller = new AbortController();
    const release = peer.trackCall(id, controller);
    try {
      // A tool that is not exposed looks the same as one that does not exist.
      if (!(await this.#mayShare(peer)) || !this.host.tools.get(name)?.exposedTo.includes(peer.origin)) {
        return { error: NO_TOOL };
      }
      if (!/^[{[]/.test(input)) return { error: 'Failed to parse input arguments' };
      return {
        result: await this.host.call({ name, origin, window: this.host.view }, input, controller.signal),
      };
    } catch (error) {
      return { error: (error as Error).message };
    } finally {
      release();
    }
  }

  async #notify(peer: Peer) {
    if (peer.origin === origin || !(await this.#mayShare(peer))) return;
    peer.isNotified = true;
    peer.send({ type: 'changed' });
  }

  #exposedTo(peer: Peer) {
    return [...this.host.tools.values()].filter(({ exposedTo }) => exposedTo.includes(peer.origin));
  }

  /** Nothing crosses origins until both ends are known to be allowed. */
  async #mayShare(peer: Peer) {
    return (await Promise.all([this.permissions.ofSelf(), this.permissions.ofPeer(peer)])).every(Boolean);
  }
}
