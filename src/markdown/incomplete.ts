import { MAX_SEGMENT, MAX_UNCLOSED, MAX_URL } from './limits.js';

/** A line that may still become a list marker, fence, rule, underline, table delimiter or definition. */
const AMBIGUOUS_LINE = /^(?:[-*+_=#>`~|:\s]|\d{1,9}(?:[.)]|$)|\[[ x]?(?:\]\s*)?$)*$|^ *\[(?!\^)[^\]]*\]:/i;

/** The start of a table header, an autolink, an entity, an escape, an image, a footnote's mark or a surrogate pair. */
const AMBIGUOUS_END =
  /(?:(?:^|\n)\|.*\n?|<(?:h|ht|htt|https?(?::[^\s>]*)?)?|&#?\w{0,31}|(?<!\\)\\|(?<!\S)!|(?:\[\^[\w-]*\]?)+|[\ud800-\udbff])$/;

const MARK = /\\.|`+|\*+|_+|~+|!?\[|\](?:\((?:[^()\n]|\([^()\n]*\)?)*\)?|\[[^[\]]*\]?$)?/g;

/** Leaves out the last line while it could still become more than one kind of block. */
export function withoutAmbiguousLine(source: string): string {
  const start = source.lastIndexOf('\n') + 1;
  return source.length - start < 500 && AMBIGUOUS_LINE.test(source.slice(start))
    ? source.slice(0, start)
    : source;
}

interface Opener {
  mark: string;
  index: number;
}

/** The marks of inline Markdown that nothing has closed, outermost first. It approximates the lexer. */
export function unclosedMarks(text: string): Opener[] {
  const open: Opener[] = [];
  for (const { 0: mark, index } of text.matchAll(MARK)) {
    const inner = open.at(-1)?.mark ?? '';
    const before = text[index - 1] ?? ' ';
    const after = text[index + mark.length] ?? '';
    if (inner[0] === '`') {
      if (mark === inner || mark === `\\${inner}`) open.pop();
    } else if (mark[0] === ']') {
      const bracket = open.findLastIndex((opener) => opener.mark.endsWith('['));
      if (bracket < 0) continue;
      // Brackets at the very end may still get an address, and an address may still lack its parenthesis.
      const closed = mark[1] === '(' && mark.split('(').length === mark.split(')').length;
      if (after || closed) open.length = bracket;
      else open.splice(bracket + 1, Infinity, { mark: ']', index });
    } else if (/[[`]/.test(mark)) {
      if (mark[0] !== '\\') open.push({ mark, index });
    } else if (mark[0] !== '\\' && (mark !== '~' || !after)) {
      let rest = mark;
      if (/\S/.test(before) && !(mark[0] === '_' && /[\p{L}\d]/u.test(after))) rest = close(open, mark);
      const inWord = mark[0] === '_' ? /[\p{L}\d]/u.test(before) : mark === '*' && /\w/.test(before);
      if (rest && !(after && (inWord || /\s/.test(after))))
        open.push({ mark: rest, index: index + mark.length - rest.length });
    }
  }
  return open;
}

/** Closes the innermost emphasis with a run of marks, and returns the marks left over. */
function close(open: Opener[], run: string): string {
  for (let inner; run && (inner = open.at(-1))?.mark[0] === run[0];) {
    const used = Math.min(inner!.mark.length, run.length);
    inner!.mark = inner!.mark.slice(used);
    run = run.slice(used);
    if (!inner!.mark) open.pop();
  }
  return run;
}

/** Makes the inline Markdown at the end of a stream look as it will once its marks are closed. */
export function closeOpenMarks(source: string): string {
  if (source.length > MAX_SEGMENT + MAX_URL) return source;
  let text = source.replace(AMBIGUOUS_END, '');
  const unclosed = unclosedMarks(text);
  if (unclosed.length > MAX_UNCLOSED) return source;
  for (const { mark, index } of unclosed.reverse()) {
    const head = text.slice(0, index);
    const content = text.slice(index + mark.length).trimEnd();
    if (mark === ']' || mark === '![' || !content) text = head;
    else if (mark === '[') text = head + content;
    else text = head + mark + (mark[0] === '`' ? content.replace(/`+$/, '') : content) + mark;
  }
  return text;
}
