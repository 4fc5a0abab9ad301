import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Direction } from '../../markdown/direction.js';
import { parseJson, type Json, type JsonObject } from '../../shared/values.js';
import { bidiText, dirOf } from '../bidi.js';
import { formatNumber } from '../texts/index.js';
import { reveal, splitAtDeceptive } from './invisible.js';

/** Arguments with more values and invisible characters than this show as JSON text, which needs one element. */
const MAX_ARGUMENT_PIECES = 5000;
/** A longer result is not parsed for its summary, which then shows the start of its text. */
const MAX_PARSED_RESULT = 2_000_000;
/** The most characters of a key or a value in a result's summary. */
const MAX_SUMMARY_TEXT = 240;
/** The most characters of raw data that are drawn. */
const MAX_RAW = 100_000;

/** The words for true and false, and the page's language and direction. */
interface Locale {
  lang: string;
  dir: Direction;
  yes: string;
  no: string;
}

/** `add_to_cart`, `cart.add` and `addToCart` as words. */
export function humanize(name: string): string {
  const words = name
    .replace(
      /([a-z\d])([A-Z])(?=[a-z])/g,
      (_, before: string, capital: string) => `${before} ${capital.toLowerCase()}`,
    )
    .replace(/[_.-]+/g, ' ')
    .trim();
  return words ? words[0]!.toUpperCase() + words.slice(1) : name;
}

/** The value of JSON text, or the text itself if it is not JSON. */
export function jsonOrText(text: string): Json {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

/** The closing quote is optional, so that text which is not JSON is also read in one pass. */
const STRING_OR_NUMBER = /"[^"\\]*(?:\\[^][^"\\]*)*"?|(-?\d[\d.e+-]*)/gi;

/** Like `jsonOrText`, but numbers stay as written. Parsing would round a long one, such as a tracking number. */
function parseForSummary(text: string): Json {
  if (text.length > MAX_PARSED_RESULT) return text;
  return (
    parseJson(text.replace(STRING_OR_NUMBER, (token, number) => (number ? `"${token}"` : token))) ?? text
  );
}

/** A key may be data, such as an address, a size or a date, and then it must stay as it is. */
const labelOf = (key: string) => (/^[a-z][a-z_]*\d?$/i.test(key) ? humanize(key) : key);

const cut = (text: string, limit = MAX_SUMMARY_TEXT) =>
  text.length > limit ? `${text.slice(0, limit)}…` : text;

/** The start of a value's JSON. It stops early, so no nesting is too deep for it. */
function startOfJson(value: Json): string {
  let left = MAX_SUMMARY_TEXT;
  return cut(JSON.stringify(value, (_, item: Json) => (left-- < 0 ? undefined : item)));
}

function leafText(value: Json, t: Locale, whole: boolean): string {
  if (typeof value === 'boolean') return value ? t.yes : t.no;
  if (typeof value === 'string' && value) return whole ? value : cut(value);
  return whole ? JSON.stringify(value) : startOfJson(value);
}

/**
 * JSON as labelled lines. With `whole`, nothing is left out or hidden.
 * Otherwise it is a summary: a few entries, a few levels, and the start of long texts.
 */
function valueView(value: Json, t: Locale, whole: boolean, depth = 0): TemplateResult {
  const isList = Array.isArray(value);
  const keys = value && typeof value === 'object' && !isList ? Object.keys(value) : [];
  const size = isList ? value.length : keys.length;
  if (!size || depth > (whole ? 5 : 2)) {
    const text = leafText(value, t, whole);
    return html`<span class="value" dir=${dirOf(text, t.dir)}>${bidiText(text, t.dir, whole ? reveal : undefined)}</span>`;
  }
  const shown = whole ? size : Math.min(size, isList ? 4 : 8);
  const more =
    shown < size
      ? html`<p class="note"><bdi dir="ltr">+${formatNumber(size - shown, t.lang)}</bdi></p>`
      : nothing;
  const child = (item: Json) => valueView(item, t, whole, depth + 1);
  if (isList)
    return html`<ul>${value.slice(0, shown).map((item) => html`<li>${child(item)}</li>`)}</ul>${more}`;
  const entry = (key: string) => {
    const name = whole ? key : cut(key);
    return html`<div><dt title=${name}><bdi>${reveal(labelOf(name))}</bdi></dt><dd>${child((value as JsonObject)[key]!)}</dd></div>`;
  };
  return html`<dl>${keys.slice(0, shown).map(entry)}</dl>${more}`;
}

/** The number of values and invisible characters, each of which needs an element. */
function countPieces(value: Json): number {
  if (typeof value === 'string') return (splitAtDeceptive(value).length + 1) / 2;
  if (!value || typeof value !== 'object') return 1;
  return Object.entries(value).reduce(
    (sum, [key, item]) => sum + countPieces(key) - 1 + countPieces(item),
    1,
  );
}

const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A call's arguments in full, since the visitor approves exactly these. */
export const argumentsView = (input: JsonObject, t: Locale): unknown =>
  guard([input, t.yes, t.no, t.lang], () => {
    if (countPieces(input) <= MAX_ARGUMENT_PIECES) return valueView(input, t, true);
    const json = splitAtDeceptive(JSON.stringify(input))
      .map((piece, index) => (index % 2 ? piece.replace(/[^]/g, escapeUnit) : piece))
      .join('');
    return html`<pre dir="ltr" tabindex="0">${json}</pre>`;
  });

/** A summary of a call's result. It is parsed once, however often its card is painted. */
export const resultView = (result: string, t: Locale): unknown =>
  guard([result, t.yes, t.no, t.lang], () => valueView(parseForSummary(result), t, false));

/** A call's raw text. If it is too long to draw, its start shows above `note` and a button that copies all of it. */
export const rawView = (text: string, note: string, copyButton: unknown): TemplateResult =>
  html`<pre dir="ltr" tabindex="0">${cut(text, MAX_RAW)}</pre>
    ${text.length > MAX_RAW ? html`<p class="note">${note}${copyButton}</p>` : nothing}`;
