import { element, textNode, type VNode } from './tree.js';

/** Source as it was written, in one block. */
export const plainBlock = (source: string): VNode => element('div', { class: 'plain' }, [textNode(source)]);

/**
 * What blocks count towards `MAX_ELEMENTS`. A `[` counts too, since a later definition can make it a link,
 * and so does each character of a formula.
 */
export const countElements = (vnodes: VNode[]): number =>
  vnodes.reduce(
    (sum, { tag, text = '', children, foreign }) =>
      tag ? sum + text.split('[').length + (foreign?.key.length ?? 0) + countElements(children) : sum,
    0,
  );
