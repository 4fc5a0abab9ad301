import type { Links, MarkedToken, Token, Tokens } from 'marked';
import { decodeEntities } from './entities.js';
import { hasImageButton, imageNode, type ImageContext } from './image.js';
import { unclosedMarks } from './incomplete.js';
import { ChatLexer } from './lexer.js';
import { MAX_MARKS, MAX_SEGMENT, MAX_UNCLOSED } from './limits.js';
import { unmaskLiterals } from './literals.js';
import { prefixWithMarks } from './segments.js';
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
const restore = (text: string) => unmaskLiterals(text.replaceAll(PAD, ''));
const decode = (text: string) => decodeEntities(restore(text));

function isTooCostly(text: string): boolean {
  const hasMarks = (count: number) => prefixWithMarks(text, count) < text.length;
  if (text.length > MAX_SEGMENT * 1.1 || hasMarks(MAX_MARKS)) return true;
  return hasMarks(MAX_UNCLOSED) && unclosedMarks(text).length > MAX_UNCLOSED;
}

export interface InlineContext extends ImageContext {
  links: Links;
  streaming: boolean;
}

/** The nodes for inline Markdown, inside a labelled checkbox if it begins a task. */
export function inlineNodes(text: string, checked: boolean | undefined, context: InlineContext): VNode[] {
  const lexer = new ChatLexer(context.links, context.streaming);
  const vnodes = isTooCostly(text)
    ? [textNode(restore(text))]
    : toNodes(lexer.inlineTokens(UNSPACED.test(text) ? pad(text) : text), context);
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
  return vnodes;
}

function toNode(token: MarkedToken, context: InlineContext): VNode | VNode[] {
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
    default:
      return textNode(decode((token as Tokens.Text).text));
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
  vnodes.map((vnode) => vnode.text ?? vnode.attributes.alt ?? textOf(vnode.children)).join('');
