const OPEN = '<think>';
const CLOSE = '</think>';

/**
 * Separates a leading `<think>` block from the answer, holding back what may be half a tag.
 * A tag later in the answer is the answer's own text.
 */
export function thinkSplitter() {
  let state: 'start' | 'thinking' | 'thought' | 'answer' = 'start';
  let held = '';

  return (piece: string, last: boolean): [reasoning: string, text: string] => {
    let text = held + piece;
    let reasoning = (held = '');
    if (state === 'start') {
      text = text.trimStart();
      if (text.startsWith(OPEN)) {
        text = text.slice(OPEN.length);
        state = 'thinking';
      } else if (OPEN.startsWith(text) && !last) [held, text] = [text, ''];
      else state = 'answer';
    }
    if (state === 'thinking') {
      const end = text.indexOf(CLOSE);
      if (end < 0) {
        held = (!last && /<[/a-z]{0,6}$/.exec(text)?.[0]) || '';
        return [text.slice(0, text.length - held.length), ''];
      }
      [reasoning, text, state] = [text.slice(0, end), text.slice(end + CLOSE.length), 'thought'];
    }
    if (state === 'thought' && (text = text.trimStart())) state = 'answer';
    return [reasoning, text];
  };
}
