export type Labels = Map<Element, string>;

const textOf = (node: Node): string =>
  node.nodeType === Node.TEXT_NODE
    ? node.nodeValue!
    : 'labels' in node
      ? ''
      : [...node.childNodes].map(textOf).join('');

/** The label text of each labelled control. One pass, since each control's `labels` reads the whole document. */
export function readLabels(roots: Iterable<ParentNode>, isWanted = (_label: Element) => true): Labels {
  const labels: Labels = new Map();
  for (const label of [...roots].flatMap((root) => [...root.querySelectorAll('label')])) {
    const { control } = label;
    if (!control || !isWanted(label)) continue;
    const text = textOf(label).trim();
    labels.set(control, labels.has(control) ? `${labels.get(control)}; ${text}` : text);
  }
  return labels;
}
