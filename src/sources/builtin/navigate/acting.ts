/** Which links do more than show a page. */
import { hasToken } from '../read/secrets.js';
import type { Link } from '../read/writer.js';

const ACTING_ELEMENT =
  '[download], [data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [onclick], [role=button]';

const SIGN_OUT_OR_BUY =
  /\b(?:log|sign) ?(?:out|off)\b|\badd ?to ?(?:\w+ )?(?:cart|basket|bag|wishlist)\b|\b(?:cart|basket) (?:add|change|clear|update|\d)|\bbuy ?now\b|\bunsubscribe\b/;
const IN_OTHER_LANGUAGES =
  /abmelden|ausloggen|in den warenkorb|d[ée]connexion|d[ée]connecter|ajouter au panier|cerrar sesi[oó]n|(?:añadir|agregar) al carrito|^sair$|adicionar ao carrinho|đăng xuất|ログアウト|カートに|退出|登出|加入购物车|خروج|ออกจากระบบ/;
/** As a whole step of a path, or a name or value in a query. `/help/cancel-an-order` is only a page. */
const VERB =
  /[/?&=](?:add|delete|destroy|remove|cancel|clear|empty|trash|confirm|approve|accept|vote|like|follow|subscribe|reorder)(?:[/?&=]|$|_|\.php)/;
const FILE =
  /\.(?:pdf|zip|gz|tgz|bz2|xz|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|csv|ics|epub|docx?|xlsx?|pptx?|txt|xml|json|png|jpe?g|gif|webp|svg|mp[34])$/i;

const saysAction = (text: string) =>
  SIGN_OUT_OR_BUY.test(text.toLowerCase().replace(/[^a-z\d]+/g, ' ')) ||
  IN_OTHER_LANGUAGES.test(text.toLowerCase());

export const isFile = (url: URL): boolean => FILE.test(url.pathname);

export function addressActs(url: URL): boolean {
  const { pathname, search, hash } = url;
  const address = (pathname + search + (/^#!?\//.test(hash) ? hash : '')).toLowerCase();
  return saysAction(address) || VERB.test(address) || url.searchParams.has('action') || hasToken(url);
}

/** Its text tells of its address, so any request for that address acts. */
export const textActs = ({ text }: Link): boolean => saysAction(text);

/** Only a click on this element acts. Its address may also be an ordinary page, as with "Show" and "Delete". */
export const clickActs = ({ element }: Link): boolean => element.matches(ACTING_ELEMENT);

export const isByStrangers = ({ element }: Link): boolean => element.matches('[rel~=ugc i]');
