/** Picks the words to search for out of a question. */

/** Each word costs a download. */
const MAX_WORDS = 12;
const MAX_QUERY = 1000;

/** In other languages, ranking alone gives such words little weight. */
const ENGLISH_FILLERS = new Set(
  `a about all am an and any are as at be been but by can could did do does for from get had has have how i if in
  into is it its me my of on or our please should so some tell than that the their them then there these they this
  those to us use was way we were what when where which who why will with without would you your`.split(
    /\s+/,
  ),
);

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Each keyword, as the spellings that a page may have for it. */
export function keywordsOf(query: string, language: string): string[][] {
  const text = query.slice(0, MAX_QUERY).normalize('NFC').toLowerCase();
  const words = [...segmenter.segment(text)]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment.replace(/['’]s$/, ''));
  const isEnglish = /^(?:en\b|$)/.test(language);
  const telling = words.filter((word) => !isEnglish || !ENGLISH_FILLERS.has(word));
  return [...new Set(telling.length ? telling : words)]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS)
    .map((word) => [...new Set(spellingsOf(word, language))]);
}

/** Pagefind ignores accents, but not these differences between keyboards. */
function spellingsOf(word: string, language: string): string[] {
  const persian = word.replaceAll('ي', 'ی').replaceAll('ك', 'ک');
  const arabic = word.replaceAll('ی', 'ي').replaceAll('ک', 'ك');
  const vietnamese = /^vi\b/.test(language) ? word.replace(/^d(?=[a-z]*$)/, 'đ') : word;
  return [word, persian, arabic, vietnamese];
}
