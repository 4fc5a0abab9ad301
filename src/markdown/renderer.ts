import type { Links } from 'marked';
import { lexBlocks } from './blocks.js';
import type { MarkdownOptions } from './contract.js';
import { loadEntities, needsEntities } from './entities.js';
import { removeFinishedBlocks } from './finished-blocks.js';
import { appendInGroup, dropEmptyGroups } from './groups.js';
import { hasImageButton } from './image.js';
import { closeOpenMarks, withoutAmbiguousLine } from './incomplete.js';
import { inlineNodes, type InlineContext } from './inline.js';
import { labelsIn } from './labels.js';
import { MAX_ELEMENTS, MAX_OPEN, MAX_SEGMENT, MAX_SPACES } from './limits.js';
import { maskLiterals } from './literals.js';
import { hasMaskedFormula, maskFormulas, withoutOpenFormula } from './math.js';
import { countElements, plainBlock } from './plain-text.js';
import { patch, patchChildren, type VNode } from './tree.js';

/** The fewest characters between two checkpoints. */
const MIN_STEP = 512;
const MAY_BE_REFERENCE = /\](?!\(\S*\))/;
const EXCESS_SPACES = new RegExp(`(?<![ \\t])([ \\t]{${MAX_SPACES}})[ \\t]+`, 'g');

/**
 * Draws one growing text. At each checkpoint the finished blocks are set aside, and never lexed again.
 * The checkpoints depend on the text alone, so the result is the same however the text arrives.
 */
export class Renderer {
  /** The position of the last checkpoint in the text. */
  offset = 0;
  /** The source of the blocks that were still open at that checkpoint. */
  private source = '';
  private open: VNode[] = [];
  private finishedElements = 0;
  /** Whether the text after that checkpoint is drawn as it is, not as Markdown. */
  private isPlain: boolean;
  /** Blocks that a later link definition, a lazy module or an image's button may change, by their element. */
  private readonly revisable = new Map<VNode['node'], VNode>();
  private readonly context: InlineContext;
  /** The lazy modules that have been asked for. */
  private readonly requested = new Set<() => Promise<unknown>>();

  constructor(
    private readonly container: HTMLElement,
    options: MarkdownOptions,
    private readonly onModuleLoaded: () => void,
  ) {
    this.context = {
      ...options,
      links: Object.create(null) as Links,
      streaming: true,
      requestedImages: new Set(),
    };
    this.isPlain = !!options.plain;
    container.replaceChildren();
  }

  /** Draws up to the next checkpoint. Returns false if the text does not reach it yet. */
  advance(text: string): boolean {
    const end = nextCheckpoint(text, this.offset + Math.max(MIN_STEP, this.source.length >> 1));
    if (!end) return false;

    const source = this.read(text, end);
    let links = this.draw(source, true);
    let remainder = this.isPlain ? undefined : removeFinishedBlocks(source, this.open);
    const isFull = this.isPlain || this.finishedElements + countElements(this.open) > MAX_ELEMENTS;
    if (isFull || (remainder?.source ?? source).length > MAX_OPEN) {
      // Every open block ends here, so marks that were closed on trust show as they were written.
      links = this.draw(source, false);
      remainder = { source: '', open: [], finished: this.open, links: {} };
    }
    this.offset = end;
    this.isPlain = isFull;
    this.source = remainder?.source ?? source;
    if (remainder) {
      this.define(links, remainder.links);
      this.open = remainder.open;
      this.finishedElements += countElements(remainder.finished);
      highlightAll(remainder.finished);
    }
    return true;
  }

  /** Draws what follows the last checkpoint, in a text that is still streaming. */
  drawUnfinished(text: string): void {
    this.draw(withoutAmbiguousLine(this.read(text)), true);
  }

  /** Draws what follows the last checkpoint, in a text that has ended. */
  finish(text: string): void {
    if (!this.context.streaming) return;
    this.define(this.draw(this.read(text), false), {});
    this.context.streaming = false;
    this.context.labels = labelsIn(text);
    highlightAll(this.open);
  }

  /** Draws the revisable blocks again, one for each step. */
  *revise(): Generator<void> {
    for (const block of this.revisable.values()) {
      this.redraw(block);
      yield;
    }
  }

  /** Replaces an image's button with the image, which takes over the focus. */
  loadImage(button: HTMLButtonElement): void {
    const url = button.value;
    this.context.requestedImages.add(url);
    for (let parent = button.parentElement; parent; parent = parent.parentElement) {
      const block = this.revisable.get(parent);
      if (!block) continue;
      this.redraw(block);
      [...parent.querySelectorAll('img')].find(({ src }) => src === url)?.focus({ preventScroll: true });
      return;
    }
  }

  private redraw(block: VNode): void {
    const before = block.children;
    block.children = inlineNodes(block, this.context);
    patchChildren(block.node as Element, before, block.children);
  }

  /** The open source, continued up to `end` of the text. */
  private read(text: string, end?: number): string {
    const source = this.source + text.slice(this.offset, end).replace(/\r\n?/g, '\n');
    return source.replace(EXCESS_SPACES, '$1');
  }

  /** Records link definitions. The first for a label wins, and one that is still open may yet get a title. */
  private define(links: Links, stillOpen: Links): void {
    for (const [label, link] of Object.entries(links)) {
      if (link.href !== stillOpen[label]?.href) this.context.links[label] ??= link;
    }
  }

  private draw(source: string, unfinished: boolean): Links {
    const { blocks, links } = this.isPlain
      ? { blocks: [plainBlock(source)], links: {} }
      : lexBlocks(source, this.context.direction);
    const growing = unfinished && !source.endsWith('\n\n') ? lastLeaf(blocks) : undefined;
    if (growing) growing.isGrowing = true;
    patch(this.container, this.open, blocks, {
      fill: (block, old) => this.fill(block, old),
      created: ({ attributes, node }) => {
        if (attributes.class === 'code') this.context.onCodeBlock?.(node as HTMLElement);
      },
      append: (parent, node) =>
        parent === this.container ? appendInGroup(parent, node) : parent.append(node),
    });
    dropEmptyGroups(this.container);
    this.open = blocks;
    return links;
  }

  /** Gives a block the nodes for its inline Markdown. If that has not changed, it keeps those of `old`. */
  private fill(block: VNode, old: VNode | undefined): void {
    const sameSource = old && old.text === block.text && old.isGrowing === block.isGrowing;
    const text = (block.lexedText = sameSource ? old.lexedText! : textToLex(block));
    if (old?.lexedText === text && old.checked === block.checked) {
      block.children = old.children;
      if (this.revisable.has(block.node)) this.revisable.set(block.node, block);
      return;
    }
    block.children = inlineNodes(block, this.context);
    const awaitsEntities = needsEntities(text);
    const awaitsTypeset = !this.context.typeset && !!this.context.loadTypeset && hasMaskedFormula(text);
    if (awaitsEntities) this.request(loadEntities);
    if (awaitsTypeset) this.request(this.loadTypeset);
    if (awaitsEntities || awaitsTypeset || MAY_BE_REFERENCE.test(text) || hasImageButton(block.children))
      this.revisable.set(block.node, block);
    else this.revisable.delete(block.node);
  }

  private readonly loadTypeset = async () => (this.context.typeset = await this.context.loadTypeset!());

  /** If a module fails to load, what needs it shows as written, and the next block that does asks again. */
  private request(load: () => Promise<unknown>): void {
    if (this.requested.has(load)) return;
    this.requested.add(load);
    load().then(this.onModuleLoaded, () => this.requested.delete(load));
  }
}

/** The end of the first line that reaches `earliest`. A very long line is cut after a space, or else anywhere. */
function nextCheckpoint(text: string, earliest: number): number | undefined {
  const ahead = text.slice(earliest, earliest + MAX_SEGMENT);
  const lineEnd = ahead.indexOf('\n') + 1;
  if (lineEnd) return earliest + lineEnd;
  if (ahead.length < MAX_SEGMENT) return undefined;
  return earliest + (ahead.lastIndexOf(' ') + 1 || ahead.replace(/[\ud800-\udbff]$/, '').length);
}

function textToLex({ text, isGrowing }: VNode): string {
  // A footnote's own mark needs no colon.
  const masked = maskLiterals(maskFormulas(text!)).replace(/^(\[\^[\w-]+\]):/gm, '$1');
  return isGrowing ? closeOpenMarks(withoutOpenFormula(masked)) : masked;
}

/** The block whose inline Markdown the text ends in. The empty cells that pad a table's row do not count. */
function lastLeaf(blocks: VNode[]): VNode | undefined {
  const last = blocks.findLast((block) => block.tag !== 'td' || block.text);
  return last && last.text === undefined ? lastLeaf(last.children) : last;
}

function highlightAll(blocks: VNode[]): void {
  for (const { attributes, children, node, text } of blocks) {
    if (attributes['data-lang']) {
      // Code reads well enough without colours, and the next block asks for them again.
      import('./highlight.js').then(({ highlight }) => highlight(node as HTMLElement)).catch(() => {});
    } else if (text === undefined) highlightAll(children);
  }
}
