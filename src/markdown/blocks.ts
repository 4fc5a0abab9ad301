import type { Links, MarkedToken, Token, Tokens } from 'marked';
import { directionOf, hasRtl, type Direction } from './direction.js';
import { normalLabel } from './labels.js';
import { ChatLexer } from './lexer.js';
import { splitIntoSegments } from './segments.js';
import { table } from './table.js';
import { element, textNode, type VNode } from './tree.js';

/** The blocks of `source`, with their inline Markdown not yet lexed, and the links that it defines. */
export function lexBlocks(source: string, page?: Direction): { blocks: VNode[]; links: Links } {
  const lexer = new ChatLexer();
  const blocks = toBlocks(lexer.blockTokens(source), 0);
  setDirections(blocks, page);
  return { blocks, links: lexer.tokens.links };
}

const allText = ({ text, children, attributes }: VNode): string =>
  attributes.class === 'code' ? '' : (text ?? children.map(allText).join('\n'));

/**
 * A paragraph takes the direction of its words. So does anything else that has right-to-left words. The rest,
 * such as a list of brand names, follows the reply.
 */
function setDirections(blocks: VNode[], page: Direction | undefined, isNested?: boolean): void {
  for (const block of blocks) {
    const text = allText(block);
    const isLeaf = block.text !== undefined;
    const isMixed = hasRtl(text);
    if (isLeaf ? isMixed || !isNested : isMixed && !isNested) block.attributes.dir = directionOf(text, page);
    if (isMixed) setDirections(block.children, page, true);
  }
}

const FOOTNOTES = /^\[\^[\w-]+\]:/;

const countLines = (text: string) => text.split('\n').length - 1;
const firstLineOf = (text: string) => text.split('\n', 1)[0]!;

/** Positions are line numbers: marked strips the markers inside a list or quote, which shifts offsets but not lines. */
function toBlocks(tokens: Token[], line: number): VNode[] {
  return tokens.flatMap((token) => {
    const blocks = toBlock(token as MarkedToken, line);
    if (blocks[0]) Object.assign(blocks[0], { line, firstLine: firstLineOf(token.raw) });
    line += countLines(token.raw);
    return blocks;
  });
}

function toBlock(token: MarkedToken, line: number): VNode[] {
  switch (token.type) {
    case 'paragraph':
    case 'text':
      return paragraphs(token.text, line, 'p');
    case 'heading':
      return paragraphs(token.text, line, `h${token.depth}`);
    case 'blockquote':
      return [element('blockquote', {}, toBlocks(token.tokens, line))];
    case 'list': {
      const start = token.ordered && token.start !== 1 ? `${token.start}` : undefined;
      const attributes = { start, class: token.loose ? 'loose' : undefined };
      const items = toBlocks(token.items, line);
      // Each item keeps the number that was written, unless it only repeats the first, as in "1. 1. 1."
      let previous = token.start;
      for (const item of token.ordered ? items : []) {
        const number = parseInt(item.firstLine!);
        if (number !== token.start || number !== previous) item.attributes.value = `${number}`;
        previous = number;
      }
      return [element(token.ordered ? 'ol' : 'ul', attributes, items)];
    }
    case 'list_item':
      return [listItem(token, line)];
    case 'code':
      return [code(token, line)];
    case 'table':
      return [table(token, line)];
    case 'hr':
      return [element('hr')];
    case 'def':
      return [definition(token)];
    default:
      return [];
  }
}

/** `[1]: url` is a cited source, and always shows. Any other definition shows if no link turns out to use it. */
function definition({ raw }: Tokens.Def): VNode {
  const text = raw.trim();
  const label = normalLabel(text.slice(1, text.indexOf(']:')));
  if (/^\d+$/.test(label)) return { ...element('p'), text };
  return { ...element('p', { class: 'definition' }), text: `&#91;${text.slice(1)}`, label };
}

function segments(
  text: string,
  line: number,
  toNode: (segment: string, last: boolean) => VNode,
  isCode?: boolean,
): VNode[] {
  let offset = 0;
  return splitIntoSegments(text, isCode).map((segment) => {
    const place = {
      line,
      firstLine: firstLineOf(text.slice(offset)),
      midLine: offset > 0 && text[offset - 1] !== '\n',
    };
    line += countLines(segment);
    offset += segment.length;
    return Object.assign(toNode(segment, offset === text.length), place);
  });
}

function paragraphs(text: string, line: number, tag: string): VNode[] {
  return segments(text, line, (segment, last) => ({
    ...(last
      ? element(tag, { class: FOOTNOTES.test(text) ? 'footnotes' : undefined })
      : element('p', { class: 'continues' })),
    text: segment,
  }));
}

function listItem({ tokens, task, checked, loose }: Tokens.ListItem, line: number): VNode {
  // In a loose list, marked leaves the box in the paragraph's text.
  if (task && loose) (tokens[0] as Tokens.Paragraph).text = (tokens[0] as Tokens.Paragraph).text.slice(4);
  const blocks = toBlocks(tokens, line);
  if (task) blocks[0]!.checked = checked;
  return element('li', { class: task ? 'task' : undefined }, blocks);
}

function code({ text, lang, codeBlockStyle }: Tokens.Code, line: number): VNode {
  const toLines = (segment: string) => element('span', { class: 'lines' }, [textNode(segment)]);
  const lines = segments(text.replace(/\n$/, ''), codeBlockStyle ? line : line + 1, toLines, true);
  return element('div', { class: 'code', dir: 'ltr', 'data-lang': lang?.match(/\S+/)?.[0] }, [
    element('pre', { tabindex: '0', translate: 'no' }, [element('code', {}, lines)]),
  ]);
}
