/** The `[labels]` of a whole text, in lower case. */
export interface Labels {
  /** Those that a link or a footnote's mark refers to. */
  used: Set<string>;
  /** Those that a colon follows. */
  defined: Set<string>;
}

export const normalLabel = (label: string): string => label.toLowerCase().replace(/\s+/g, ' ');

export function labelsIn(text: string): Labels {
  const labels: Labels = { used: new Set(), defined: new Set() };
  for (const [, label, colon] of text.matchAll(/\[([^[\]]{1,999})\](?!\()(:?)/g))
    labels[colon ? 'defined' : 'used'].add(normalLabel(label!));
  return labels;
}
