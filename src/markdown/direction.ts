export type Direction = 'ltr' | 'rtl';

const RTL_WORD = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc\u200c]+/g;
const LTR_WORD = /[a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f]+|[\u0900-\u1fff\u3040-\ud7ff]/g;
const URL_TEXT = /\]\([^\s)]*|https?:\/\/\S*/g;

export const hasRtl = (text: string): boolean =>
  /[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]/.test(text);

/**
 * The direction of most of a text's words, or undefined if it has none. `dir="auto"` looks only at the first
 * letter, which in right-to-left text often starts a Latin brand name. On a right-to-left page, words with a
 * capital are taken for such names and not counted.
 */
export function directionOf(text: string, page?: Direction): Direction | undefined {
  if (!hasRtl(text)) return text.search(LTR_WORD) < 0 ? undefined : 'ltr';
  const prose = text.replace(URL_TEXT, ' ');
  const rtl = prose.match(RTL_WORD)?.length ?? 0;
  const words = prose.match(LTR_WORD) ?? [];
  const ltr = words.filter((word) => page !== 'rtl' || !/[A-Z]/.test(word)).length;
  if (rtl !== ltr) return rtl > ltr ? 'rtl' : 'ltr';
  return page === 'rtl' || !ltr || prose.search(RTL_WORD) < prose.search(LTR_WORD) ? 'rtl' : 'ltr';
}

/** What starts a number that has a sign, a leading zero and a second group, or three groups. */
const NUMBER_START =
  /[-+−][$€£]?|\(?(?=[0٠۰]\p{Nd}{1,4}\)?[ -]\p{Nd})|(?=\p{Nd}{1,4}(?:[ -]\p{Nd}{2,4}){2})/u;
const DIGIT_GROUPS = /\p{Nd}(?:(?:[-.,٫٬ ]|[ -]?\(|\)[ -]?)?\p{Nd}){0,19}(?!\p{Nd})(?:[%٪]|°[CF]?)?/u;
const NUMBER = new RegExp(`(?<![\\p{L}\\p{Nd}%٪])((?:${NUMBER_START.source})${DIGIT_GROUPS.source})`, 'u');

/**
 * Right-to-left text shows "-5" as "5-", and a phone number's groups in reverse. The pieces at odd indexes
 * are such numbers, to be laid out left to right.
 */
export const splitAtNumbers = (text: string): string[] => text.split(NUMBER);
