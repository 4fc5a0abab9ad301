import { Lexer, Tokenizer, type Links, type Token, type TokensList } from 'marked';
import { MAX_COLUMNS, MAX_DEFINITION, MAX_DEPTH } from './limits.js';
import { DISPLAY_BLOCK, DISPLAY_START } from './math.js';

/** A table of link definitions in which every label exists, with an empty address. */
const ANY_LABEL = new Proxy<Links>({}, { get: () => ({ href: '' }) });

const TOO_MANY_MARKERS = new RegExp(`^(?:[ \\t]*(?:>|(?:[-*+]|\\d+[.)])(?=[ \\t]))){${MAX_DEPTH + 1}}`);

/** A reply that opens with "150." or "2019." gives a number, and starts no list. */
const LARGE_NUMBER = /^ *\d{3}/;
/** Chinese, Japanese and Thai put no space after a URL, so a word or full-width mark ends it. `/2024年` stays a path. */
const END_OF_ADDRESS =
  /(?<=[a-zA-Z]{2})[\u0e00-\u0eff\u2e80-\ud7ff]|(?<=\w)[\u3040-\u309f]|(?=\p{P})[\u3000-\uffef]/u;

export interface FootnoteMark {
  type: 'footnote';
  raw: string;
  label: string;
}

const FOOTNOTE_MARK = /^\[\^([\w-]{1,40})\]/;

/**
 * GitHub's Markdown without raw HTML, and without the single tilde that people write for "about". marked tries every
 * rule of a custom tokenizer everywhere, and its patterns are slow to compile, so each rule first looks for its mark.
 */
class ChatTokenizer extends Tokenizer {
  /** Whether definitions may still come. If so, `[text][label]` shows as its text meanwhile. */
  awaitsDefinitions = false;

  override html() {
    return undefined;
  }

  override tag() {
    return undefined;
  }

  override link(source: string) {
    return /^!?\[/.test(source) ? super.link(source) : undefined;
  }

  override autolink(source: string) {
    return source[0] === '<' ? super.autolink(source) : undefined;
  }

  override del(source: string, masked: string, previous?: string) {
    return source.startsWith('~~') ? super.del(source, masked, previous) : undefined;
  }

  override blockquote(source: string) {
    return /^(?!>=) *>/.test(source) && !TOO_MANY_MARKERS.test(source) ? super.blockquote(source) : undefined;
  }

  /** Display maths is one paragraph, whatever its lines start with. */
  override fences(source: string) {
    const raw = DISPLAY_BLOCK.exec(source)?.[0];
    // The lexer takes a token of any type from here.
    return raw?.includes('\n')
      ? ({ type: 'paragraph', raw, text: raw, tokens: [] } as never)
      : super.fences(source);
  }

  override lheading(source: string) {
    const heading = /\n *[=-]+[ \t]*$/m.test(source) ? super.lheading(source) : undefined;
    return heading && !DISPLAY_START.test(heading.raw) ? heading : undefined;
  }

  override paragraph(source: string) {
    const paragraph = super.paragraph(source);
    const end = paragraph ? `${paragraph.raw}\n`.search(DISPLAY_START) : -1;
    return end > 0 && DISPLAY_BLOCK.exec(source.slice(end))?.[0].includes('\n')
      ? super.paragraph(source.slice(0, end))
      : paragraph;
  }

  /** A definition needs something like a URL, so `[Status]: Shipped` and `[Email]: a@b.example` are text. */
  override def(source: string) {
    const definition = /^ *\[/.test(source) && super.def(source);
    if (!definition || definition.raw.length > MAX_DEFINITION) return undefined;
    const { tag, href } = definition;
    if (tag.startsWith('^') || !/^(?:[a-z]+:|[./#?]|[^@]*\w\.[a-z]{2}[^@]*$)/i.test(href)) return undefined;
    // marked would drop a second definition of a label. No reference can match a tag with a bracket in it.
    return tag in this.lexer.tokens.links ? { ...definition, tag: `]${source.length}` } : definition;
  }

  override list(source: string) {
    return TOO_MANY_MARKERS.test(source) || LARGE_NUMBER.test(source) ? undefined : super.list(source);
  }

  override url(source: string) {
    const link = super.url(source);
    const end = link?.raw.search(END_OF_ADDRESS) ?? -1;
    return end < 0 ? link : super.url(source.slice(0, end));
  }

  override table(source: string) {
    const table = /^[^\n]*\n[ \t|:]*-/.test(source) && super.table(source);
    return table && table.header.length <= MAX_COLUMNS ? table : undefined;
  }

  override reflink(source: string, links: Links) {
    if (!/^!?\[/.test(source)) return undefined;
    const [raw, label] = FOOTNOTE_MARK.exec(source) ?? [];
    if (raw) return { type: 'footnote', raw, label: label! } satisfies FootnoteMark as never;
    const token = super.reflink(source, links);
    const awaited = this.awaitsDefinitions && token?.type === 'text' && /^!?\[[^[\]]{3,}\]\[/.test(source);
    return awaited ? super.reflink(source, ANY_LABEL) : token;
  }
}

/** marked's lexer, which gives plain text where nesting would overflow the stack or multiply the work. */
export class ChatLexer extends Lexer {
  private depth = 0;
  /** The characters that nested calls may still lex. */
  private budget = 0;

  constructor(links?: Links, awaitsDefinitions = false) {
    super({ gfm: true, breaks: true, tokenizer: Object.assign(new ChatTokenizer(), { awaitsDefinitions }) });
    if (links) this.tokens.links = links;
  }

  override blockTokens(source: string, tokens: Token[] = [], clipped?: boolean) {
    return this.nest(source, tokens, () => super.blockTokens(source, tokens, clipped)) as TokensList;
  }

  override inlineTokens(source: string, tokens: Token[] = []) {
    return this.nest(source, tokens, () => super.inlineTokens(source, tokens));
  }

  private nest(source: string, tokens: Token[], lex: () => void): Token[] {
    // Each level reads its text again, and marked goes back over some levels many times.
    if (!this.depth) this.budget = source.length * MAX_DEPTH * 2;
    this.budget -= source.length;
    if (this.depth++ > MAX_DEPTH || this.budget < 0) {
      tokens.push({ type: 'text', raw: source, text: source, tokens: this.inline(source) });
    } else lex();
    this.depth--;
    return tokens;
  }
}
