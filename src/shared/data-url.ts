import { mediaTypeOf } from './media.js';

/** Not through `fetch`, which a page's `connect-src` may forbid. Throws if the data is malformed. */
export function blobOf(url: string): Blob {
  const comma = url.indexOf(',');
  const data = url.slice(comma + 1);
  const content = url.slice(0, comma).endsWith(';base64')
    ? Uint8Array.from(atob(data), (character) => character.charCodeAt(0))
    : decodeURIComponent(data);
  return new Blob([content], { type: mediaTypeOf(url) });
}
