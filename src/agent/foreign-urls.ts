import type { Json } from './conversation.js';

/** Where an absolute URL starts, in another URL's query too. */
const URL_START =
  /\b(?:https?|wss?|ftp):|\b(?:file|blob|javascript|data|mailto|sms|tel):(?=\S)|(?<![a-z\d+.-])[a-z][a-z\d+.-]{0,30}:(?=\/\/)|^[\0- ]*(?=[/\\]{2})|(?<![:/\\])(?=[/\\]{2,}[^\s/\\])/gi;
/** A URL parser reads the host up to the path. A tool that picks URLs out of prose stops sooner. */
const AUTHORITIES = [/[/\\]*[^/\\?#]*?@[^/\\?#]*|[/\\]*[^\s/\\?#]*/y, /[/\\]*[^\s/\\?#"'<>]*/y];

/** A tool may add the scheme itself. Data travels in what follows a host, or in its subdomain. */
const HOST_AND_MORE =
  /(?<![\p{L}\d_./\\-])(?:[\p{L}\d_.%-]{1,253}\.(?:\p{L}{2,20}|xn--[\w-]{1,59})\.?|\d{1,4}(?:\.\d{1,4}){3}|\d{8,10}|0x[\da-f.x]{2,20}|\[[\da-f:.]{2,45}\]|localhost)(?::\d{1,5})?(?=[/\\]|[?#]\S)/giu;
const SUBDOMAIN = /(?<![\w./\\@-])(?:[\w-]{1,63}\.){2,20}[a-z]{2,20}(?![\w@])/gi;
/** None of these is a top-level domain, so `archive.tar.gz` cannot be a host. */
const FILE_NAME =
  /\.(?:gz|tgz|xz|zst|tar|rar|[cm]?js|jsx|tsx?|json|css|html?|xml|ya?ml|txt|csv|log|bak|pdf|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|webp|exe)$/i;

/** Every address that a browser or a tool could read out of a text, without its path. */
function* addressesIn(text: string): Generator<string> {
  for (const { 0: scheme, index } of text.matchAll(URL_START)) {
    for (const authority of AUTHORITIES) {
      authority.lastIndex = index + scheme.length;
      yield scheme + authority.exec(text)![0];
    }
  }
  for (const [host] of text.matchAll(HOST_AND_MORE)) yield `//${host}`;
  for (const [host] of text.matchAll(SUBDOMAIN)) if (!FILE_NAME.test(host)) yield `//${host}`;
}

function isHome(address: string, homeOrigins: string[]): boolean {
  if (!URL.canParse(address, homeOrigins[0])) return false;
  const { origin, username, password } = new URL(address, homeOrigins[0]);
  return homeOrigins.includes(origin) && !username && !password;
}

/** Whether a call's input could make its tool reach another origin. */
export function hasForeignUrl(value: Json, homeOrigins: string[]): boolean {
  if (typeof value === 'object' && value) {
    return Object.entries(value).some((entry) => entry.some((part) => hasForeignUrl(part, homeOrigins)));
  }
  if (typeof value !== 'string') return false;
  // URL parsers skip line breaks and fold wide characters, and tools often decode what they are given.
  const folded = value
    .normalize('NFKC')
    .replace(/[\t\n\r\p{Default_Ignorable_Code_Point}]/gu, '')
    .replaceAll('。', '.')
    .replace(/%(2e|2f|3a|40|5c)/gi, decodeURIComponent);
  for (const text of new Set([value, folded])) {
    for (const address of addressesIn(text)) if (!isHome(address, homeOrigins)) return true;
  }
  return false;
}
