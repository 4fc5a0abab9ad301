/** Small helpers for parse5's tree. */
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { defaultTreeAdapter as tree, parse, type DefaultTreeAdapterTypes as Html } from 'parse5';

export type Element = Html.Element;

/** Decodes and parses as a browser does, so that an element ends where it does for the visitor. */
export function parseHtml(bytes: Uint8Array, charset?: string): Element {
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'UTF-8' });
  return childrenOf(parse(legacyHookDecode(bytes, encoding)))[0]!;
}

export const childrenOf = (parent: Html.ParentNode): Element[] =>
  parent.childNodes.filter((node) => tree.isElementNode(node));

export const attribute = (element: Element | undefined, name: string): string | undefined =>
  element?.attrs.find((candidate) => candidate.name === name)?.value;

export function setAttribute(element: Element, name: string, value: string): void {
  element.attrs = [...element.attrs.filter((other) => other.name !== name), { name, value }];
}

/** The elements inside `parent`, in document order. */
export function descendantsOf(parent: Element, found: Element[] = []): Element[] {
  for (const child of childrenOf(parent)) {
    found.push(child);
    descendantsOf(child, found);
  }
  return found;
}

export function removeAll(parent: Element, isUnwanted: (element: Element) => boolean): void {
  parent.childNodes = parent.childNodes.filter((node) => !tree.isElementNode(node) || !isUnwanted(node));
  for (const child of childrenOf(parent)) removeAll(child, isUnwanted);
}

const rawText = (node: Html.Node): string =>
  tree.isTextNode(node) ? node.value : 'childNodes' in node ? node.childNodes.map(rawText).join('') : '';

export const textOf = (node: Html.Node | undefined): string =>
  node ? rawText(node).replace(/\s+/g, ' ').trim() : '';
