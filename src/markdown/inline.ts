import type { Links, MarkedToken, Token, Tokens } from 'marked';
import { hasRtl, splitAtNumbers } from './direction.js';
import { decodeEntities } from './entities.js';
import { hasImageButton, imageNode, type ImageContext } from './image.js';
import { unclosedMarks } from './incomplete.js';
import { normalLabel, type Labels } from './labels.js';
import { ChatLexer, type FootnoteMark } from './lexer.js';
import { MAX_MARKS, MAX_UNCLOSED } from './limits.js';
import { unmaskLiterals } from './literals.js';
import { hasMaskedFormula, parseFormula, splitAtFormulas, unmaskFormulas, type Typeset } from './math.js';
import { isTooLong, prefixWithMarks } from './segments.js';
import { element, textNode, type VNode } from './tree.js';
import { isWeb, parseUrl, shownUrl } from './urls.js';

/**
 * CommonMark wants a space outside `**「a」**`, and scripts without spaces have none to give. There, a
 * noncharacter goes between the asterisks and the punctuation, and the lexer takes it for a letter.
 */
const PAD = '\ufdd0';
const UNSPACED = /[\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff\ufe30-\uffef]/;
const BESIDE_PUNCTUATION =
  /(?<=([\p{L}\p{M}\d]))\*+(?=((?!\*)[\p{P}\p{S}]))|(?<=((?![*\\])[\p{P}\p{S}]))\*+(?=([\p{L}\d]))/gu;

const pad = (text: string) =>
  text.replace(BESIDE_PUNCTUATION, (run, letter = '', after = '', before = '', next = '') => {
    if (!UNSPACED.test(letter + after + before + next)) return run;
    return letter ? run + PAD : PAD + run;
  });
const restore = (text: string) => unmaskFormulas(unmaskLiterals(text.replaceAll(PAD, '')));
const decode = (text: string) => decodeEntities(restore(text));

function isTooCostly(text: string): boolean {
  const hasMarks = (count: number) => prefixWithMarks(text, count) < text.length;
  if (isTooLong(text) || hasMarks(MAX_MARKS)) return true;
  return hasMarks(MAX_UNCLOSED) && unclosedMarks(text).length > MAX_UNCLOSED;
}

export interface InlineContext extends ImageContext {
  links: Links;
  streaming: boolean;
  /** Known once the text has ended. */
  labels?: Labels;
  typeset?: Typeset;
}

/** The nodes for a block's inline Markdown, inside a labelled checkbox if it begins a task. */
export function inlineNodes(
  { lexedText: text = '', checked, label }: VNode,
  context: InlineContext,
): VNode[] {
  if (label !== undefined && (!context.labels || context.labels.used.has(label))) return [];
  const lexer = new ChatLexer(context.links, context.streaming);
  let vnodes = isTooCostly(text)
    ? [textNode(restore(text))]
    : toNodes(lexer.inlineTokens(UNSPACED.test(text) ? pad(text) : text), context);
  if (hasRtl(text)) vnodes = isolateNumbers(vnodes);
  if (checked === undefined) return vnodes;
  const box = element('input', { type: 'checkbox', disabled: '', checked: checked ? '' : undefined });
  return [element('label', {}, [box, textNode(' '), ...vnodes])];
}

function toNodes(tokens: Token[], context: InlineContext): VNode[] {
  const vnodes: VNode[] = [];
  for (const vnode of tokens.flatMap((token) => toNode(token as MarkedToken, context))) {
    const previous = vnodes.at(-1);
    if (previous && !previous.tag && !vnode.tag) previous.text += vnode.text!;
    else vnodes.push(vnode);
  }
  // Display maths has a line of its own already.
  return vnodes.filter(
    ({ tag }, at) => tag !== 'br' || !(isDisplay(vnodes[at - 1]) || isDisplay(vnodes[at + 1])),
  );
}

const isDisplay = (vnode?: VNode) => vnode?.attributes.class === 'math display';

/** Turns the pieces of a split text into nodes: those at even indexes stay text. */
const alternate = (pieces: string[], toElement: (piece: string) => VNode, toText = textNode) =>
  pieces.flatMap((piece, index) => (index % 2 ? toElement(piece) : piece ? toText(piece) : []));

const isolateNumbers = (vnodes: VNode[]): VNode[] =>
  vnodes.flatMap((vnode) => {
    if (!vnode.tag)
      return alternate(splitAtNumbers(vnode.text!), (number) =>
        element('bdi', { class: 'number', dir: 'ltr' }, [textNode(number)]),
      );
    return vnode.tag === 'code' ? vnode : { ...vnode, children: isolateNumbers(vnode.children) };
  });

function formula(source: string, { typeset }: InlineContext): VNode {
  const { tex, isDisplay } = parseFormula(source);
  function create() {
    const span = document.createElement('span');
    span.append(typeset?.(tex, isDisplay) ?? source);
    return span;
  }
  const attributes = { class: isDisplay ? 'math display' : 'math', dir: 'ltr', translate: 'no' };
  return { ...element('span', attributes), foreign: { key: `${typeset ? '+' : '-'}${source}`, create } };
}

/** A name needs a note to go with it, since `[^abc]` may be a regular expression. */
function footnoteMark({ raw, label }: FootnoteMark, { labels }: InlineContext): VNode {
  const isMark = /^\d+$/.test(label) || (labels?.defined.has(normalLabel(`^${label}`)) ?? true);
  return isMark ? element('sup', {}, [textNode(label)]) : textNode(raw);
}

function toNode(token: MarkedToken | FootnoteMark, context: InlineContext): VNode | VNode[] {
  switch (token.type) {
    case 'strong':
    case 'em':
    case 'del':
      return element(token.type, {}, toNodes(token.tokens, context));
    case 'codespan':
      return element('code', {}, [textNode(restore(token.text))]);
    case 'br':
      return element('br');
    case 'link':
      return link(token, context);
    case 'image': {
      const alt = textOf(toNodes(token.tokens, context));
      return imageNode(
        { address: decode(token.href), alt, title: token.title && decode(token.title) },
        context,
      );
    }
    case 'footnote':
      return footnoteMark(token, context);
    default: {
      const { text } = token as Tokens.Text;
      if (!hasMaskedFormula(text)) return textNode(decode(text));
      return alternate(
        splitAtFormulas(text),
        (source) => formula(source, context),
        (piece) => textNode(decode(piece)),
      );
    }
  }
}

function link(
  { raw, href, title, text, tokens, autolink }: Tokens.Link,
  context: InlineContext,
): VNode | VNode[] {
  const url = parseUrl(autolink ? restore(href) : decode(href), context.baseUrl);
  const children = autolink ? [textNode(restore(text))] : toNodes(tokens, context);
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol))
    return autolink ? textNode(restore(raw)) : children;
  const foreign = isWeb(url) && url.origin !== parseUrl(context.baseUrl)?.origin;
  const newTab = foreign ? { target: '_blank', rel: 'noopener noreferrer' } : {};
  const attributes = { href: url.href, title: title && decode(title), ...newTab };
  // A press on a button inside a link would follow the link too, so the link goes after it.
  return hasImageButton(children)
    ? [...children, textNode(' '), element('a', attributes, [textNode(shownUrl(url))])]
    : element('a', attributes, children);
}

const textOf = (vnodes: VNode[]): string =>
  vnodes
    .map(
      (vnode) => vnode.text ?? vnode.attributes.alt ?? vnode.foreign?.key.slice(1) ?? textOf(vnode.children),
    )
    .join('');
