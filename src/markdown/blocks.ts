import type { Links, MarkedToken, Token, Tokens } from 'marked';
import { ChatLexer } from './lexer.js';
import { splitIntoSegments } from './segments.js';
import { table } from './table.js';
import { element, textNode, type VNode } from './tree.js';

/** The blocks of `source`, with their inline Markdown not yet lexed, and the links that it defines. */
export function lexBlocks(source: string): { blocks: VNode[]; links: Links } {
  const lexer = new ChatLexer();
  const blocks = toBlocks(lexer.blockTokens(source), 0);
  for (const block of blocks) block.attributes.dir ??= isMostlyRtl(block.text) ? 'rtl' : 'auto';
  return { blocks, links: lexer.tokens.links };
}

/** `dir="auto"` looks only at the first letter, which in right-to-left text often starts a Latin brand name. */
function isMostlyRtl(text = '') {
  const rtl = text.match(/[\u0590-\u08ff]+/g);
  return (
    !!rtl && rtl.length > (text.match(/[a-z\u00c0-\u052f]+|[\u0e00-\u1fff\u3040-\ud7ff]/gi)?.length ?? 0)
  );
}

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
      // Each item keeps the number that was written, unless the list says "1." throughout.
      for (const item of token.ordered ? items : []) {
        const number = parseInt(item.firstLine!);
        if (number !== token.start) item.attributes.value = `${number}`;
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
      // `[1]: url` is a cited source, and shows. Any other definition is an empty block, so that it can be finished.
      return /^\d+$/.test(token.tag) ? [{ ...element('p'), text: token.raw.trim() }] : [textNode('')];
    default:
      return [];
  }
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
    ...(last ? element(tag) : element('p', { class: 'continues' })),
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
    element('pre', { tabindex: '0' }, [element('code', {}, lines)]),
  ]);
}
