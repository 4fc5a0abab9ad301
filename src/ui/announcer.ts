import type { PanelState } from './contract.js';
import { element } from './controls.js';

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

/** The ids of replies that this change of state completed. Restored ones are not news. */
export function completedReplies(
  before: PanelState,
  { messages, conversationId, turn }: PanelState,
): string[] {
  const isAdded = messages.length === before.messages.length + 1;
  if (before.conversationId !== conversationId || !(before.turn || turn || isAdded)) return [];
  const from = Math.max(0, before.messages.length - 1);
  const known = before.messages[from];
  const knownId = known?.role === 'assistant' && !known.unfinished && known.id;
  return messages
    .slice(from)
    .filter((message) => message.role === 'assistant' && !message.unfinished && message.id !== knownId)
    .map(({ id }) => id);
}

/** The one live region. The transcript is not live, or every token would be spoken. */
export function createAnnouncer() {
  const region = element('unseen');
  region.ariaLive = 'polite';
  return {
    region,
    announce(this: void, text: string) {
      if (!text) return;
      const line = element('');
      line.textContent = text;
      region.append(line);
      setTimeout(() => line.remove(), 10_000);
    },
  };
}
