/** A virtual node: what one DOM node should be. Each update makes a new tree of these, and compares it with the last. */
export interface VNode {
  /** Empty for a text node. */
  tag: string;
  attributes: Record<string, string | undefined | null>;
  children: VNode[];
  /** A text node's data, or an element's inline Markdown. */
  text?: string;
  /** Whether the box is ticked, on the first paragraph of a task. */
  checked?: boolean;
  /** The stream ends in this block's `text`, so its last marks may not be closed yet. */
  isGrowing?: boolean;
  /** `text` as the lexer got it: with literals masked, and with its marks closed if it is growing. */
  lexedText?: string;
  /** The line of the source on which a block starts. Only blocks that have one can be set aside as finished. */
  line?: number;
  /** The text of that line, from where the block starts. */
  firstLine?: string;
  /** The block is a segment that starts in the middle of a line. */
  midLine?: boolean;
  /** The attributes that depend on source which is no longer lexed, so that later updates leave them as they are. */
  keptAttributes?: VNode['attributes'];
  /** The block is the definition of a link with this label. */
  label?: string;
  /** An element that is made elsewhere. It is made again only when `key` changes. */
  foreign?: { key: string; create(): Element };
  node?: Element | Text;
}

export const element = (
  tag: string,
  attributes: VNode['attributes'] = {},
  children: VNode[] = [],
): VNode => ({
  tag,
  attributes,
  children,
});

export const textNode = (text: string): VNode => ({ ...element(''), text });

export interface PatchHooks {
  /** Gives an element with inline Markdown its children. */
  fill?: (vnode: VNode, old: VNode | undefined) => void;
  created?: (vnode: VNode) => void;
  append?: (parent: Element, node: Node) => void;
}

/**
 * Turns the nodes of `before` into those of `after`, touching only what differs.
 * Other children of `parent`, such as finished blocks, stay where they are.
 */
export function patch(parent: Element, before: VNode[], after: VNode[], hooks: PatchHooks = {}): void {
  after.forEach((vnode, index) => {
    const replaced = before[index];
    const old =
      replaced?.tag === vnode.tag && replaced.foreign?.key === vnode.foreign?.key ? replaced : undefined;
    const node = (vnode.node = old?.node ?? createNode(vnode));
    if (vnode.tag) patchElement(node as Element, old, vnode, hooks);
    else patchText(node as Text, old?.text ?? '', vnode.text!);
    if (old) return;
    hooks.created?.(vnode);
    if (replaced) replaced.node!.replaceWith(node);
    else if (hooks.append) hooks.append(parent, node);
    else parent.append(node);
  });
  for (const extra of before.slice(after.length)) extra.node!.remove();
}

const createNode = ({ tag, foreign }: VNode) =>
  foreign?.create() ?? (tag ? document.createElement(tag) : new Text());

/** Like `patch`, but starts afresh if a page translator or the like has put its own nodes in place of ours. */
export function patchChildren(parent: Element, before: VNode[], after: VNode[], hooks?: PatchHooks): void {
  const isIntact = before.every(({ node }) => node!.parentNode === parent);
  if (!isIntact) parent.replaceChildren();
  patch(parent, isIntact ? before : [], after, hooks);
}

function patchElement(node: Element, old: VNode | undefined, vnode: VNode, hooks: PatchHooks): void {
  if (old?.keptAttributes) Object.assign(vnode.attributes, (vnode.keptAttributes = old.keptAttributes));
  for (const name in { ...old?.attributes, ...vnode.attributes }) {
    const value = vnode.attributes[name];
    if (value === old?.attributes[name]) continue;
    if (value == null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  if (vnode.text !== undefined) hooks.fill?.(vnode, old);
  if (vnode.children !== old?.children) patchChildren(node, old?.children ?? [], vnode.children, hooks);
}

/** Assigning `data` would collapse a selection in the text that stays. */
function patchText(node: Text, before: string, after: string): void {
  if (before === after) return;
  // A translator may have changed the text in place.
  const { data } = node;
  let same = after.startsWith(data) ? data.length : 0;
  while (same < data.length && data[same] === after[same]) same++;
  node.replaceData(same, data.length, after.slice(same));
}
