import { messageOf } from '../shared/values.js';
import { LIMITS } from './limits.js';

export const USER_AGENT = 'webmcp-chat';

export type Download =
  | { type: 'file'; bytes: Buffer; charset?: string; robots: string }
  | { type: 'redirect'; to: URL }
  /** Not of the wanted type. */
  | { type: 'unwanted' }
  /** `missing`: a dead link, as opposed to a page that may exist and could not be read. */
  | { type: 'failed'; cause: string; missing?: boolean };

/** One GET, with no cookies. A redirect is the caller's to follow, so no request leaves the site. */
export async function download(url: URL, wantedType = /./): Promise<Download> {
  try {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { 'user-agent': USER_AGENT },
      signal: AbortSignal.timeout(LIMITS.secondsPerRequest * 1000),
    });
    const { status, headers, body } = response;
    const type = headers.get('content-type') ?? 'unknown';
    if (response.ok && body && wantedType.test(type)) {
      const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
      return { type: 'file', bytes: await readAll(body), charset, robots: headers.get('x-robots-tag') ?? '' };
    }
    await body?.cancel();
    const location = headers.get('location');
    if (location && status >= 300 && status < 400) return { type: 'redirect', to: new URL(location, url) };
    if (response.ok) return { type: 'unwanted' };
    return {
      type: 'failed',
      cause: `the server answered ${status}`,
      missing: status === 404 || status === 410,
    };
  } catch (error) {
    return { type: 'failed', cause: messageOf((error as Error).cause ?? error) || messageOf(error) };
  }
}

async function readAll(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of body) {
    if ((size += piece.length) > LIMITS.megabytes * 1e6) throw new Error(`it is over ${LIMITS.megabytes} MB`);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
