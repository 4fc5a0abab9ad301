/** Walks a page as it is drawn, through open shadow roots and same-origin frames, and writes down what shows. */
import { readLabels, type Labels } from '../../../shared/forms/labels.js';
import { documentOf } from '../../page/frames.js';
import { ariaState, describeControl, isToggle, nameOf } from './controls.js';
import { markAround, markOf } from '../../page/marks.js';
import { paced } from './pace.js';
import { isHidden, showsText, type Box } from './visibility.js';
import { Writer, type Area, type Line, type Link, type Place } from './writer.js';

export interface Outline {
  /** An open dialog first, then the page's own content, then what is around it. */
  lines: Line[];
  links: Link[];
  /** The text nodes that were read, outside frames and shadow roots. */
  texts: { node: Text; trusted: boolean }[];
  /** The page has more than `MAX_PAGE` characters, and the rest was not read. */
  isCut: boolean;
}

export const MAX_PAGE = 5_000_000;

interface Scope extends Box, Place {
  parent?: Scope;
  children: Node[];
  next: number;
  /** The writer's size on entry. */
  sizeBefore: number;
  /** In a frame or a shadow root, where a fragment or the page's selection cannot reach. */
  isInner: boolean;
  /** In a table's row or a heading, where blocks do not start lines. */
  isOneLine: boolean;
  /** In `main` or an article, whose own header or sidebar is content. */
  isContent: boolean;
  /** The cells of this row, or the items of this list, so far. */
  count: number;
  textStyle?: 'hidden' | 'plain' | 'preformatted';
  onLeave?: () => void;
}

/** Their children are not drawn as text. */
const UNREAD = new Set(
  'webmcp-chat head script style noscript template canvas video audio object datalist title desc defs symbol metadata annotation'.split(
    ' ',
  ),
);
const AROUND = /^(?:nav|navigation|header|banner|footer|contentinfo|aside|complementary)$/;

function childrenOf(element: Element): Node[] {
  if (element.localName === 'slot') {
    const assigned = (element as HTMLSlotElement).assignedNodes();
    if (assigned.length) return assigned;
  }
  if (element.localName === 'details' && !element.hasAttribute('open'))
    return [...element.querySelectorAll(':scope > summary')].slice(0, 1);
  const children: Node[] = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

/** Where a link to this heading should point: at it, at the section that it opens, or at an anchor beside it. */
function fragmentOf({ element, parent, isInner, sizeBefore }: Scope): string {
  if (isInner) return '';
  const opened = [parent, parent?.parent].map((scope) =>
    scope?.sizeBefore === sizeBefore ? scope.element : null,
  );
  const before = element.previousElementSibling;
  const anchors = [
    element,
    opened[0],
    element.querySelector('[id], a[name]'),
    before?.firstChild ? null : before,
    opened[1],
  ];
  const id = anchors
    .map((anchor) => anchor?.getAttribute('id') ?? (anchor?.localName === 'a' && anchor.getAttribute('name')))
    .find(Boolean);
  return id
    ? `#${id.replace(/[\s()%]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`)}`
    : '';
}

class Walk {
  readonly writer: Writer;
  readonly texts: Outline['texts'] = [];
  readonly #page: Document;
  readonly #pageUrl: string;
  readonly #labels = new Map<Node, Labels>();
  #scope?: Scope;

  constructor(page: Document) {
    this.#page = page;
    this.#pageUrl = page.URL.replace(/#.*/, '');
    this.writer = new Writer(page);
    this.#enter(page.documentElement);
  }

  /** Takes one node. Returns false at the end. */
  step(): boolean {
    const scope = this.#scope;
    if (!scope) return false;
    const node = scope.children[scope.next++];
    if (!node) {
      scope.onLeave?.();
      this.#scope = scope.parent;
    } else if (node.nodeType === Node.TEXT_NODE) this.#text(node as Text, scope);
    else if (node.nodeType === Node.ELEMENT_NODE) this.#enter(node as Element, scope);
    return true;
  }

  #text(node: Text, scope: Scope) {
    const { data } = node;
    const isBlank = !/\S/.test(data);
    if (isBlank && !this.writer.isInLine) return;
    scope.textStyle ??= !showsText(scope)
      ? 'hidden'
      : scope.style.whiteSpace.startsWith('pre')
        ? 'preformatted'
        : 'plain';
    if (scope.textStyle === 'hidden') return this.writer.punctuate(' ');
    if (isBlank) this.writer.punctuate(scope.textStyle === 'plain' ? ' ' : data);
    else this.writer.write(data, scope, scope.textStyle === 'preformatted');
    if (!scope.isInner) this.texts.push({ node, trusted: scope.trusted });
  }

  #enter(element: Element, parent?: Scope) {
    const name = element.localName;
    const mark = markOf(element);
    if (mark === 'private' || UNREAD.has(name)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const scope: Scope = {
      element,
      style,
      parent,
      children: [],
      next: 0,
      count: 0,
      sizeBefore: this.writer.size,
      // Whoever vouches for a page has not vouched for what its frames load.
      trusted: mark === 'trusted' || (name !== 'html' && !!parent?.trusted),
      area: parent?.area ?? 'main',
      isInner: !!parent && (parent.isInner || name === 'html' || !!parent.element.shadowRoot),
      isOneLine: !!parent?.isOneLine,
      isContent: !!parent?.isContent,
    };
    if (isHidden(scope, display)) return;
    this.#scope = scope;
    if (display !== 'inline' && display !== 'contents') this.#layOut(scope, name, display);
    scope.children = this.#describe(scope, name) ?? childrenOf(element);
  }

  /** Runs `action` when the walk leaves the scope, before those that were added earlier. */
  #onLeave(scope: Scope, action: () => void) {
    const earlier = scope.onLeave;
    scope.onLeave = earlier ? () => (action(), earlier()) : action;
  }

  /** Starts the line, cell or item that a box makes. */
  #layOut(scope: Scope, name: string, display: string) {
    const { writer } = this;
    const { element, parent } = scope;
    const role = element.getAttribute('role') ?? name;
    if (role === 'main' || role === 'article') scope.isContent = true;
    if (role === 'dialog' || role === 'alertdialog') scope.area = 'dialog';
    else if (role === 'main') scope.area = 'main';
    else if (AROUND.test(role) && !scope.isContent && scope.area === 'main') scope.area = 'around';

    if (display === 'table-cell' || /^(?:grid)?cell$|^(?:column|row)header$/.test(role)) {
      if (parent!.count++) writer.punctuate(' | ');
      // A cell that holds a page's layout keeps its lines.
      scope.isOneLine = !element.querySelector('table, h1, h2, h3, ul, pre');
      return this.#onLeave(scope, () =>
        writer.punctuate(' |'.repeat(((element as HTMLTableCellElement).colSpan || 1) - 1)),
      );
    }
    const separate =
      scope.isOneLine || display.startsWith('inline') ? () => writer.punctuate(' ') : () => writer.endLine();
    separate();
    if (scope.isOneLine) return this.#onLeave(scope, separate);

    const level = /^h[1-6]$/.test(role)
      ? +role[1]!
      : role === 'heading' && Math.min(+element.ariaLevel! || 2, 6);
    if (level || (name === 'dt' && element.id)) {
      writer.prefix = level ? `${'#'.repeat(level)} ` : '';
      writer.fragment = fragmentOf(scope);
      scope.isOneLine = true;
    } else if (name === 'li' && parent!.element.localName === 'ol') {
      writer.prefix = `${(parent!.element as HTMLOListElement).start + parent!.count++}. `;
    } else return this.#onLeave(scope, separate);
    this.#onLeave(scope, () => {
      separate();
      writer.prefix = '';
      writer.fragment = undefined;
    });
  }

  /** Writes what an element says apart from its text. Returns its children if they are not the usual ones. */
  #describe(scope: Scope, name: string): Node[] | undefined {
    const { writer } = this;
    const { element } = scope;
    const say = (text: string) => {
      if (text.trim() && scope.style.visibility === 'visible') writer.write(text, scope);
    };
    const wrap = (before: string, after: string) => {
      writer.punctuate(before);
      this.#onLeave(scope, () => writer.punctuate(after));
    };
    const nameIfEmpty = () => {
      if (writer.size === scope.sizeBefore) say(nameOf(element));
    };

    switch (name) {
      case 'br':
        if (scope.isOneLine) writer.punctuate(' ');
        else writer.endLine();
        return [];
      case 'img': {
        const { alt, width } = element as HTMLImageElement;
        if (width > 1) say(` ${alt} `);
        return [];
      }
      case 'iframe':
      case 'frame': {
        const root = documentOf((element as HTMLIFrameElement).contentWindow)?.documentElement;
        return root && scope.style.visibility === 'visible' ? [root] : [];
      }
      case 'input':
      case 'select':
      case 'textarea': {
        const label = this.#labelOf(element);
        if (label === undefined || !isToggle(element)) say(this.#control(element, scope, label));
        return [];
      }
      case 'label': {
        // Sites hide a checkbox and draw their own, so its state goes with its label.
        const { control } = element as HTMLLabelElement;
        if (isToggle(control) && markAround(control) !== 'private') say(this.#control(control, scope));
        return undefined;
      }
      case 'a': {
        const url = this.#destination(element);
        if (!url || scope.style.visibility !== 'visible') return undefined;
        writer.openLink(element, url);
        this.#onLeave(scope, () => (nameIfEmpty(), writer.closeLink()));
        return undefined;
      }
      case 'button':
        scope.isOneLine = true;
        wrap('{button: ', `${ariaState(element)}}`);
        this.#onLeave(scope, nameIfEmpty);
        return undefined;
      case 'summary':
        if (!element.parentElement?.hasAttribute('open')) wrap('', ' (collapsed)');
        return undefined;
      // An old price, and the cents of a new one, must not run into the number beside them.
      case 'del':
      case 's':
      case 'strike':
        wrap('~~', '~~');
        return undefined;
      case 'sup':
        writer.punctuate('^');
        return undefined;
    }
    if (element.hasAttribute('class') && scope.style.textDecorationLine === 'line-through') wrap('~~', '~~');
    if (element.hasAttribute('role')) {
      wrap('', ariaState(element));
      if (element.role === 'img') this.#onLeave(scope, nameIfEmpty);
    }
    return undefined;
  }

  #control(control: Element, scope: Scope, label?: string) {
    const isShown = (part: Element) =>
      part === control ? showsText(scope) : !part.closest('[hidden]') && markAround(part) !== 'private';
    return ` ${describeControl(control, label, isShown)} `;
  }

  #labelOf(control: Element) {
    const root = control.getRootNode() as Document | ShadowRoot;
    if (!this.#labels.has(root)) this.#labels.set(root, readLabels([root]));
    const ids = control.getAttribute('aria-labelledby')?.split(/\s+/);
    const label = this.#labels.get(root)!.get(control);
    return ids && !isToggle(control)
      ? [label, ...ids.map((id) => root.getElementById(id)?.textContent)].join(' ')
      : label;
  }

  /** A link within the page is plain text, since all of the page can be read from here. */
  #destination(link: Element): URL | undefined {
    const href = link.getAttribute('href');
    const url = href !== null && URL.canParse(href, link.baseURI) && new URL(href, link.baseURI);
    if (!url || !/^(?:https?|mailto|tel):$/.test(url.protocol)) return undefined;
    const isWithin =
      url.href === this.#pageUrl + (url.hash || '#') && (!url.hash || !!targetOf(this.#page, url.hash));
    return isWithin ? undefined : url;
  }
}

/** The element that a fragment names. A router's fragment, such as `#/cart`, names none. */
export function targetOf(page: Document, fragment: string): Element | undefined {
  const id = new URLSearchParams(`id=${fragment.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get('id')!;
  return id ? (page.getElementById(id) ?? page.getElementsByName(id)[0]) : undefined;
}

const AREAS: Area[] = ['dialog', 'main', 'around'];

export async function readOutline(page: Document, signal?: AbortSignal): Promise<Outline> {
  const walk = new Walk(page);
  const { writer, texts } = walk;
  await paced(() => !signal?.aborted && writer.size <= MAX_PAGE && walk.step());
  signal?.throwIfAborted();
  writer.endLine();
  const lines = AREAS.flatMap((area) => writer.lines.filter((line) => line.area === area));
  return { lines, links: writer.links, texts, isCut: writer.size > MAX_PAGE };
}
