import ipaddr from 'ipaddr.js';
import type { RequestContext } from '../options.js';
import type { Settings } from '../settings.js';

export interface Visitor {
  /** What the limits are counted under. */
  key: string;
  user: string | undefined;
  address: string | undefined;
  /** The key may stand for every visitor of the site. */
  crowd: boolean;
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const FORWARDING_HEADERS = ['x-forwarded-for', 'forwarded', 'x-real-ip', 'cf-connecting-ip'];
/** No request from the internet has such an address, so it is taken for a proxy of the owner's. */
const PRIVATE_RANGES = ['loopback', 'private', 'uniqueLocal', 'linkLocal', 'carrierGradeNat'];
const MAX_PROXIES = 16;

const isPrivate = (ip: Address) => PRIVATE_RANGES.includes(ip.range());

/** Gives a function that says who a request is from. */
export function visitorIdentifier({ trustProxy, log }: Settings) {
  let warned = false;

  return (request: Request, context: RequestContext, user: string | undefined): Visitor => {
    const peer = parseAddress(context.address);
    const forwarded = forwardedAddress(request.headers, peer, trustProxy);
    const ip = forwarded ?? peer;
    const address = ip?.toString();
    if (user !== undefined) return { key: `user:${user}`, user, address, crowd: false };

    const doubt = doubtAbout(request.headers, peer, forwarded);
    if (doubt && !warned) {
      warned = true;
      log(
        `a request came ${doubt}, so visitors may be sharing one visitor's limits. ` +
          'Set trustProxy (RELAY_TRUST_PROXY), or return an id from authorize.',
      );
    }
    return { key: ip ? network(ip) : 'unknown', user, address, crowd: !ip || isPrivate(ip) };
  };
}

/** Why the address may not be the visitor's own. */
function doubtAbout(headers: Headers, peer?: Address, forwarded?: Address): string | false {
  if (forwarded) return isPrivate(forwarded) && 'from a private address, which may be another proxy';
  if (!peer) return 'with no client address';
  return (
    FORWARDING_HEADERS.some((name) => headers.has(name)) && 'with a forwarding header that is not trusted'
  );
}

/** Reads from the right: whatever is left of the entries that the owner's proxies added, the client wrote. */
function forwardedAddress(headers: Headers, peer: Address | undefined, trust: Settings['trustProxy']) {
  const entries = headers.get(typeof trust === 'string' ? trust : 'x-forwarded-for')?.split(',') ?? [];
  if (trust !== undefined)
    return trust ? parseAddress(entries.at(typeof trust === 'string' ? -1 : -trust)) : undefined;

  // Each private hop is believed about the one before it.
  let forwarded: Address | undefined;
  for (const entry of entries.slice(-MAX_PROXIES).reverse()) {
    const hop = forwarded ?? peer;
    const previous = hop && isPrivate(hop) && parseAddress(entry);
    if (!previous) break;
    forwarded = previous;
  }
  return forwarded;
}

function parseAddress(text: unknown): Address | undefined {
  if (typeof text !== 'string') return undefined;
  // Some proxies append the port.
  const bare = text.trim().replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

/** One IPv6 subscriber commonly holds a whole /56. */
function network(ip: Address): string {
  return ip.kind() === 'ipv4'
    ? ip.toString()
    : ipaddr.IPv6.networkAddressFromCIDR(`${ip.toString()}/56`).toString();
}
