/** How MiniSearch splits and matches words, in any script. */

const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Korean joins particles and endings to a stem that is mostly two syllables long. */
const HANGUL = /^\p{sc=Hangul}{3}/u;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Splits names such as `cart.addItem`, and scripts that are written without spaces. */
const tokenize = (text: string) =>
  (
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).flatMap((run) =>
    HANGUL.test(run)
      ? [run.slice(0, 2), run]
      : UNSPACED.test(run)
        ? Array.from(segmenter.segment(run), ({ segment }) => segment)
        : run,
  );

/** Each gives another form of a word, if it fits: the English singular, and Arabic without its article. */
const AFFIXES: [RegExp, string][] = [
  [/(?<=..[^s])s$/, ''],
  [/(?<=.(?:s|x|ch|sh))es$/, ''],
  [/(?<=..)ies$/, 'y'],
  [/^ال(?=...)/, ''],
];

/** People leave out Latin accents and Arabic vowel marks when they type. */
function processTerm(term: string) {
  const plain = term
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u064b-\u0652]/g, '')
    .toLowerCase();
  return [...new Set([plain, ...AFFIXES.map(([affix, rest]) => plain.replace(affix, rest))])];
}

export const WORD_MATCHING = {
  tokenize,
  processTerm,
  searchOptions: {
    prefix: (term: string) => term.length > 3,
    fuzzy: (term: string) => term.length > 4 && 0.2,
  },
};
