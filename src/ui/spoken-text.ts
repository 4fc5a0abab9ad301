const BETWEEN_OPERANDS: Record<string, string> = { mfrac: ' / ', msup: '^', msub: ' ', msubsup: ' ' };

/** What a formula or a footnote shows only by position. Without it, the fraction 90/4 would be read as 904. */
function mathSign({ nodeName, parentNode, previousSibling }: Node): string {
  const between = (previousSibling && BETWEEN_OPERANDS[parentNode!.nodeName]) ?? '';
  return between + (nodeName === 'msqrt' ? '√' : nodeName === 'SUP' ? ' ' : '');
}

/** A reply as it is read out: without its marks, and with a break after each block. It reads no layout. */
export function spokenText(prose: HTMLElement, limit: number): string {
  const walker = document.createTreeWalker(prose);
  let text = '';
  for (let node; text.length <= limit && (node = walker.nextNode());)
    text +=
      mathSign(node) + (node.nodeValue ?? (/^(P|LI|H\d|T[DH]|PRE|BR)$/.test(node.nodeName) ? '\n' : ''));
  return (text.length > limit ? `${text.slice(0, limit)}…` : text).trim();
}
