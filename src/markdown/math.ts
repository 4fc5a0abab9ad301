import { MAX_SEGMENT } from './limits.js';

/** Makes the MathML for a formula. It returns nothing for TeX that it cannot read. */
export type Typeset = (tex: string, isDisplay: boolean) => Element | undefined;

/** Code, addresses and escapes, in which a delimiter means nothing. */
const SKIPPED = /(`+)[^`]*`*|\]\([^\s)]*|https?:\/\/\S*|\\[\\$]/;
/** As in Pandoc, a single `$` has no space on its inner side, and no letter or digit on its outer one. */
const FORMULA =
  /\\\((?:(?!\\\()[^])+?\\\)|\\\[(?:\\\\|[^\\]|\\(?![[\\]))+?\\\]|(?<!\$)\$\$(?:\\\$|[^$])+\$\$(?!\$)|(?<![\w$])\$(?=[\p{L}\d\\({[|+-])(?:\\\$|[^$\n])*[\p{L}\d)}\]|!'%]\$(?![\w$])/u;
/** An opening delimiter whose formula may still be arriving. */
const OPENER = /\\[([]|\$\$(?=\s*$|[^$]*[\\^_=])|(?<![\w$])\$(?=[^\s$][^$\n]*[\\^][^$\n]*$|\\)/;
const SCANNER = new RegExp(`${SKIPPED.source}|(${FORMULA.source})|(${OPENER.source})`, 'gu');

/** Display maths whose opening delimiter stands alone. Its lines are not Markdown, though they may start with `-` or `=`. */
export const DISPLAY_START = /(?<=^|\n) {0,3}(?:\$\$|\\\[) *(?:\\begin\{.*)?(?=\n)/;
export const DISPLAY_BLOCK = new RegExp(
  `^${DISPLAY_START.source}(?<!\\$\\$.+\\$\\$.*|\\\\\\].*)(?:\\n(?!\\s*\\n)(?!.*(?:\\$\\$|\\\\\\])).+){0,200}(?:\\n.*(?:\\$\\$|\\\\\\]).*)?`,
);

const mayHaveMath = (text: string) => /\$|\\[([]/.test(text);

export function parseFormula(source: string): { tex: string; isDisplay: boolean } {
  const size = /^\$(?!\$)/.test(source) ? 1 : 2;
  return { tex: source.slice(size, -size), isDisplay: /^(?:\$\$|\\\[)/.test(source) };
}

/** Tells a formula from prices (`$5, or 4$`), price bands (`$$ to $$`) and escaped brackets (`\[1\]`). */
function isFormula(source: string): boolean {
  const { tex } = parseFormula(source);
  if (source.length > MAX_SEGMENT || !/[\p{L}\d]/u.test(tex)) return false;
  if (source.startsWith('\\(') || /\\[a-z]/i.test(tex)) return true;
  const hasWords = /(?<![\p{L}\d{_^])\p{L}{2}|[^\P{L}a-z\p{sc=Greek}]/iu.test(tex);
  const hasSymbols = /[\^_{=<>]/.test(tex);
  if (source.startsWith('\\['))
    return hasSymbols || (!hasWords && /[\s+*/]/.test(tex) && !/^[\d, ]+$/.test(tex));
  if (/^\d/.test(tex)) return !hasWords && !/\*\*|[ /(][A-Z]$/.test(tex);
  return hasSymbols || !hasWords || /^[a-z]{2,3}$/i.test(tex);
}

/** A masked formula lies between two noncharacters. Its ASCII is moved to private use, where Markdown has no marks. */
const MASKED = /\ufdd4([^\ufdd4\ufdd5]+)\ufdd5/g;
const PRIVATE_USE = 0xe000;
const shift = (by: number) => (character: string) => String.fromCharCode(character.charCodeAt(0) + by);
const mask = (source: string) => `\ufdd4${source.replace(/[^\x80-\uffff]/g, shift(PRIVATE_USE))}\ufdd5`;
const unmask = (masked: string) => masked.replace(/[\ue000-\ue07f]/g, shift(-PRIVATE_USE));

/** Hides each formula from the lexer. */
export const maskFormulas = (text: string): string =>
  mayHaveMath(text)
    ? text.replace(SCANNER, (match, _, formula?: string) =>
        formula && isFormula(formula) ? mask(formula) : match,
      )
    : text;

export const unmaskFormulas = (text: string): string =>
  text.replace(MASKED, (_, masked: string) => unmask(masked));

export const hasMaskedFormula = (text: string): boolean => text.includes('\ufdd4');

/** The pieces at odd indexes are the source of formulas, delimiters included. */
export const splitAtFormulas = (masked: string): string[] =>
  masked.split(MASKED).map((piece, index) => (index % 2 ? unmask(piece) : piece));

/** Leaves out a formula that has begun and not ended. */
export function withoutOpenFormula(text: string): string {
  if (!mayHaveMath(text)) return text;
  for (const match of text.matchAll(SCANNER)) if (match[3]) return text.slice(0, match.index);
  return text;
}
