import type { Links } from 'marked';
import { lexBlocks } from './blocks.js';
import type { VNode } from './tree.js';

export interface Remainder {
  /** The source without the finished blocks. Text appended to it lexes as it would after the whole source. */
  source: string;
  /** The drawn blocks that `source` still describes. */
  open: VNode[];
  /** The blocks taken out, which no later text can change. */
  finished: VNode[];
  /** The links that `source` still defines. */
  links: Links;
}

/**
 * Takes finished blocks out of the source, at every depth, so that they are never lexed again. A container
 * keeps its first child, which holds its opening line, and its last, which may grow. The shorter source is lexed
 * as a check: unless it gives exactly the blocks that were kept, nothing is removed and the result is undefined.
 */
export function removeFinishedBlocks(source: string, blocks: VNode[]): Remainder | undefined {
  const lines = source.split('\n');
  let length = 0;
  const lineStarts = lines.map((line) => (length += line.length + 1) - line.length - 1);
  const startOf = ({ line = 0, firstLine = '' }: VNode, afterMarkers?: boolean) =>
    lineStarts[line]! + (afterMarkers ? (lines[line]?.lastIndexOf(firstLine) ?? 0) : 0);

  const finished: VNode[] = [];
  let shorter = '';
  let copied = 0;

  function prune(siblings: VNode[], head: number): VNode[] {
    const first = siblings[head];
    const last = siblings.at(-1)!;
    const pruneInside = (block: VNode): VNode => ({
      ...block,
      children: block.text === undefined ? prune(block.children, 1) : block.children,
      keptAttributes: attributesToKeep(block),
    });
    if (first?.line === undefined || first === last) return siblings.map(pruneInside);

    const kept = siblings.slice(0, head).map(pruneInside);
    const midLine = first.midLine || last.midLine;
    shorter += source.slice(copied, head ? startOf(first, midLine) : 0);
    copied = startOf(last, midLine);
    finished.push(...siblings.slice(head, -1));
    return [...kept, pruneInside(last)];
  }

  const open = prune(blocks, 0);
  if (!finished.length) return undefined;
  shorter += source.slice(copied);
  const check = lexBlocks(shorter);
  return sameBlocks(open, check.blocks) ? { source: shorter, open, finished, links: check.links } : undefined;
}

/** An item's number, a container's direction and a list's spacing may all come from blocks that are taken out. */
function attributesToKeep({ tag, text, attributes }: VNode): VNode['attributes'] {
  return {
    ...(tag === 'li' && { value: attributes.value }),
    ...(text === undefined && attributes.dir && { dir: attributes.dir }),
    ...(attributes.class === 'loose' && { class: 'loose' }),
  };
}

function sameBlocks(drawn: VNode[], lexed: VNode[]): boolean {
  return (
    drawn.length === lexed.length &&
    drawn.every((block, index) => {
      const other = lexed[index]!;
      if (block.tag !== other.tag || block.text !== other.text) return false;
      return block.text !== undefined || sameBlocks(block.children, other.children);
    })
  );
}
