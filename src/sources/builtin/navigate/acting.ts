/** Which links do more than show a page. */
import { hasToken, percentDecoded, wordsOf } from '../read/secrets.js';
import type { Link } from '../read/writer.js';

const ACTING_ELEMENT =
  '[download], [data-method], [data-turbo-method], [data-confirm], [data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [onclick], [role=button]';

const SIGN_OUT_OR_BUY =
  /\b(?:log|sign) ?(?:out|off)\b|\badd ?to ?(?:\w+ )?(?:cart|basket|bag|wishlist)\b|\b(?:cart|basket) (?:add|change|clear|update|\d)|\bbuy ?now\b|\bunsubscribe\b/;
const IN_OTHER_LANGUAGES =
  /abmelden|ausloggen|in den warenkorb|d[ée]connexion|d[ée]connecter|ajouter au panier|cerrar sesi[oó]n|(?:añadir|agregar) al carrito|^(?:sair|salir)$|adicionar ao carrinho|đăng xuất|ログアウト|カートに|退出|登出|加入购物车|خروج|ออกจากระบบ/;
const VERBS =
  'add|delete|destroy|remove|cancel|clear|empty|trash|confirm|approve|accept|vote|like|follow|subscribe|reorder|löschen|entfernen|stornieren|supprimer|annuler|eliminar|borrar|cancelar|excluir|remover|xóa|hủy|删除|取消|削除|حذف|لغو|ลบ|ยกเลิก';
/** A whole step of a path, or a name or value in a query. `/help/cancel-an-order` is only a page. */
const VERB_STEP = new RegExp(`[/?&=](?:${VERBS})(?:[/?&=_]|\\.(?:php|aspx|jsp)|$)`);
/** A verb and at most one more word, as in "Cancel order" and `removeItem`. */
const COMMAND = new RegExp(`^(?:${VERBS})(?: \\S+)?$`);
const FILE =
  /\.(?:pdf|zip|gz|tgz|bz2|xz|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|csv|ics|epub|docx?|xlsx?|pptx?|txt|xml|json|png|jpe?g|gif|webp|svg|mp[34])$/i;

function saysAction(text: string): boolean {
  const words = wordsOf(text).trim();
  return SIGN_OUT_OR_BUY.test(words) || IN_OTHER_LANGUAGES.test(words);
}

const isCommand = (text: string) => COMMAND.test(wordsOf(text).trim());

export const isFile = (url: URL): boolean => FILE.test(url.pathname);

export function addressActs(url: URL): boolean {
  const { pathname, search, hash } = url;
  const address = percentDecoded(pathname + search + (/^#!?\//.test(hash) ? hash : ''));
  // With no id, `/cancel-order` is likely the page that explains how.
  const namesRecord = /\d/.test(address) && address.split(/[/?]/).some(isCommand);
  return (
    saysAction(address) ||
    VERB_STEP.test(address.toLowerCase()) ||
    namesRecord ||
    url.searchParams.has('action') ||
    hasToken(url)
  );
}

/** Its text tells of its address, so any request for that address acts. */
export const textActs = (link: Link): boolean =>
  saysAction(link.text) || (isCommand(link.text) && !clickActs(link));

/** Only a click on this element acts. Its address may also be an ordinary page, as with "Show" and "Delete". */
export const clickActs = ({ element }: Link): boolean => element.matches(ACTING_ELEMENT);

export const isByStrangers = ({ element }: Link): boolean => element.matches('[rel~=ugc i]');
