import { html } from 'lit';

/** A letter, mark or digit of a script whose spelling uses joiners. */
const JOINING = /[\u0900-\u0dff\u0600-\u06ff\u0750-\u077f\u1000-\u109f\u1780-\u17ff]/.source;
/** The same, for scripts that put a zero-width space between words. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/.source;

/** Invisible characters where ordinary writing has them. */
const ORDINARY = [
  /[\t\n]|\r\n/u.source,
  `(?<=${JOINING})[\\u200c\\u200d]|[\\u200c\\u200d](?=${JOINING})`,
  `(?<=${UNSPACED})\\u200b`,
  // A right-to-left mark after a right-to-left letter moves nothing.
  /(?<=[\u05d0-\u05ea\u0621-\u064a\u0671-\u06d3])\u200f/u.source,
  // Emoji: a style, a keycap, a joined sequence, and the flags of England, Scotland and Wales.
  /(?<=\p{ExtPict})[\ufe0e\ufe0f]|\ufe0f\u20e3|(?<=\p{ExtPict}(?:\ufe0f|\p{EMod})?)\u200d(?=\p{ExtPict})/u
    .source,
  /🏴\u{e0067}\u{e0062}(?:\u{e0065}\u{e006e}\u{e0067}|\u{e0073}\u{e0063}\u{e0074}|\u{e0077}\u{e006c}\u{e0073})\u{e007f}/u
    .source,
];

/** Its group matches a character that draws nothing or reorders its neighbours, outside ordinary writing. */
const DECEPTIVE = new RegExp(`${ORDINARY.join('|')}|([\\p{C}\\p{DI}\\p{Zl}\\p{Zp}\\u2800])`, 'gu');

/** The pieces at odd indexes are the characters that can deceive. */
export function splitAtDeceptive(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const { 1: character, index } of text.matchAll(DECEPTIVE)) {
    if (!character) continue;
    pieces.push(text.slice(start, index), character);
    start = index + character.length;
  }
  return [...pieces, text.slice(start)];
}

/** Text with each character that can deceive replaced by its code point. */
export const reveal = (text: string): unknown[] =>
  splitAtDeceptive(text).map((piece, index) =>
    index % 2
      ? html`<mark dir="ltr">U+${piece.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}</mark>`
      : piece,
  );
