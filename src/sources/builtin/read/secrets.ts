/** What is never read, wherever it is: passwords, cards and one-time codes. */

const SECRET_WORDS =
  /pass(?:w|code|phrase)|\b(?:pass|pwd?|pin|[th]?otp|mfa|2 ?fa|cc|ccnum|cv[vcn]|csc|iban|ssn|secret|token|exp|expiry|expiration)\b|card ?(?:n[uor]|holder|code)|(?:credit|debit|gift) ?card|\bcard\b|one ?time|two ?factor|(?:security|verification|confirmation|auth\w*|access|recovery|backup|sms|login|digit) ?code|(?:api|private) ?key|(?:account|routing) ?number|social security|kennwort|kartennummer|mot de passe|contraseña|senha/;
/** Codes that a shop asks for in the open. */
const PLAIN_CODE = /zip|post|promo|coupon|discount|voucher|country|area|product/;

export const wordsOf = (text: string) =>
  text
    .replace(/(?<=[a-z])(?=[A-Z\d])/g, ' ')
    .replace(/[^\p{L}\p{M}\d]+/gu, ' ')
    .toLowerCase();

/** Sites often leave out `autocomplete`, and a "show password" button makes the type `text`, so names count too. */
export function isSecretField(field: Element, label = ''): boolean {
  const attributes = ['type', 'autocomplete', 'name', 'id', 'placeholder', 'aria-label'];
  const words = wordsOf([label, ...attributes.map((name) => field.getAttribute(name) ?? '')].join(' '));
  return (
    SECRET_WORDS.test(words) ||
    (/\bcode\b/.test(words) && !PLAIN_CODE.test(words)) ||
    // One box of a code that is typed digit by digit.
    field.getAttribute('maxlength') === '1'
  );
}

/** Unlike `decodeURIComponent`, it never throws. */
export const percentDecoded = (text: string): string =>
  new URLSearchParams(`=${text.replaceAll('&', '%26')}`).get('')!;

/** A site puts such a parameter in a link to protect what the link does. One URL may hold another. */
export const hasToken = ({ search }: URL): boolean =>
  /(?:nonce|token|csrf|sesskey|signature|secret)[\w-]{0,40}=/i.test(percentDecoded(search));

const CARD_NUMBER = /(?<![\d.])[2-6]\d{3}(?:[ -]?\d){11,12}(?!\d)/g;

function passesLuhn(number: string): boolean {
  const digits = Array.from(number.replace(/\D/g, ''), Number).reverse();
  const sum = digits.reduce(
    (total, digit, at) => total + (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit),
    0,
  );
  return sum % 10 === 0;
}

export const maskCards = (text: string): string =>
  text.replace(CARD_NUMBER, (number) => (passesLuhn(number) ? '(card number)' : number));
