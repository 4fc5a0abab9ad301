const squeeze = (text) => text.replace(/\s+/g, '');

/** Matches a marker however the model spaces it. */
const loosely = (marker) =>
  Array.from(squeeze(marker), (char) => char.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')).join('\\s*');

/** The length of the JSON object at the start of `text`, if that is whole. */
function objectLength(text) {
  if (!text.startsWith('{')) return undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"?|[{}]/g)) {
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) return index + 1;
  }
  return undefined;
}

/**
 * Parts a model's output into text and tool calls, by the markers of its chat wrapper:
 * `section`, then for each call `prefix`, the name, `paramsPrefix`, the arguments and `suffix`.
 */
export class ReplyReader {
  #markers;
  #opener;
  #held = '';
  #inCalls = false;

  constructor(markers) {
    this.#markers = markers;
    this.#opener = squeeze(markers.section + markers.prefix);
  }

  /** Returns the text that can be shown now. What may be the start of a call is held back. */
  push(text) {
    const held = (this.#held += text);
    if (this.#inCalls) return '';
    let start = -1;
    while ((start = held.indexOf(this.#opener[0], start + 1)) >= 0) {
      const rest = squeeze(held.slice(start));
      this.#inCalls = rest.startsWith(this.#opener);
      if (this.#inCalls || this.#opener.startsWith(rest)) break;
    }
    this.#held = start < 0 ? '' : held.slice(start);
    return start < 0 ? held : held.slice(0, start);
  }

  /** The model has gone on to make up the result of its own call. */
  get overran() {
    const marker = this.#markers.resultPrefix.trim();
    return this.#inCalls && marker !== '' && this.#held.includes(marker);
  }

  /** The first call's arguments are complete, and so is the object around them. */
  get hasWholeCall() {
    const start = this.#held.indexOf('{');
    if (!this.#inCalls || start < 0) return false;
    return objectLength(this.#held.slice(start)) !== undefined;
  }

  /** Arguments stay as the model wrote them, so the client can tell it what is wrong with them. */
  end() {
    if (!this.#inCalls) return { text: this.#held, calls: [] };
    const { prefix, paramsPrefix, suffix, resultPrefix } = this.#markers;
    const head = new RegExp(`${loosely(prefix)}\\s*([\\w.-]+)(?:\\s*${loosely(paramsPrefix)}\\s*)?`);
    const calls = [];
    let rest = this.overran ? this.#held.slice(0, this.#held.indexOf(resultPrefix.trim())) : this.#held;
    for (let match; (match = head.exec(rest));) {
      rest = rest.slice(match.index + match[0].length);
      // Without arguments, the name's closing quote is not part of `paramsPrefix`.
      const isBare = suffix !== '' && rest.replace(/^"/, '').startsWith(suffix);
      const written = isBare ? '' : rest.slice(0, objectLength(rest));
      calls.push({ name: match[1], arguments: written || '{}' });
      rest = rest.slice(written.length);
    }
    return { text: calls.length > 0 ? '' : this.#held, calls };
  }
}
