/** Once a text has made this many elements, the rest of it shows as plain text. */
export const MAX_ELEMENTS = 10_000;

/** Lists, quotes or emphasis nested deeper than this show as plain text. */
export const MAX_DEPTH = 20;

/** A wider table shows as plain text. marked pads every row, so width multiplies the cost of each. */
export const MAX_COLUMNS = 100;

/** The most empty cells that pad a short row. The last of them spans the remaining columns. */
export const MAX_PADDING = 2;

/** A longer link definition shows as text, since every reference to it would repeat it. */
export const MAX_DEFINITION = 2000;

/** An image's URL is cut to this length where it shows as text. */
export const MAX_SHOWN_URL = 300;

/** The most characters in one segment of a paragraph or of code. A longer table cell shows as plain text. */
export const MAX_SEGMENT = 4000;

/** A segment may be longer by this much, so that it does not end inside a URL. */
export const MAX_URL = 12_000;

/** A segment or cell with more `*`, `_`, `~`, `[`, `<` and backticks than this shows as plain text. */
export const MAX_MARKS = 600;

/** So does one with more marks that never close, as the lexer reads to the end for each. */
export const MAX_UNCLOSED = 40;

/** More spaces and tabs in a row than this are dropped. Several of marked's patterns are quadratic in them. */
export const MAX_SPACES = 300;

/** When this much source holds no finished block, its blocks are ended there. */
export const MAX_OPEN = 32_000;

/** Longer code is not highlighted. */
export const MAX_HIGHLIGHT = 50_000;
