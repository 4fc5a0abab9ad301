/** Characters that are often meant literally, as in `2*3*4`, but that Markdown would read as formatting. */
const MARKS = '\\*_';
/** Each is replaced by a Unicode noncharacter, which the lexer treats as a letter. */
const PLACEHOLDERS = '\ufdd1\ufdd2\ufdd3';

const LITERAL = new RegExp(
  [
    // `2*3*4` and `2**8`, but not the end of `*n*th`.
    /\*(?<=[a-z\d)]\*)(?<!(?:^|[^\w)*])\*\w+\*)(?=[a-z\d])|(?<=\d)\*\*(?=\d)/,
    // `__init__.py`
    /\b__[a-z]+__(?=\.\w|\()/,
    // A long URL, such as a signed one.
    /https?:\/\/[^\s*\\]{200,}[a-z\d]/,
    // A Windows path whose backslashes are not escaped.
    /(?:\b[a-z]:|(?<![^\s(])\\\\[\w.-]+)\\(?=[^\s\\])(?:[^\s*`]|(?<=\\)\*)*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);

export const maskLiterals = (text: string): string =>
  text.replace(LITERAL, (literal) =>
    literal.replace(/[\\*_]/g, (mark) => PLACEHOLDERS[MARKS.indexOf(mark)]!),
  );

export const unmaskLiterals = (text: string): string =>
  text.replace(/[\ufdd1-\ufdd3]/g, (placeholder) => MARKS[PLACEHOLDERS.indexOf(placeholder)]!);
