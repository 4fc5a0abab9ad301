import { SugarHigh, tokenize } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';
import { sleep } from '../shared/values.js';
import { MAX_HIGHLIGHT } from './limits.js';

/** Names, signs and spaces are most of any code. They stay text, which keeps the nodes few. */
const COLOURED = new Set(['keyword', 'string', 'comment', 'class', 'property', 'entity']);

/** The characters coloured between two frames. */
const SLICE = 3000;

let queue = Promise.resolve();

/** Colours a finished code block, after those that already wait. */
export function highlight(wrapper: HTMLElement): Promise<void> {
  const done = queue.then(() => colour(wrapper));
  queue = done.catch(() => {});
  return done;
}

/** Waits for a later task, and until nothing is selected: replacing a text node would undo the selection. */
async function pause(milliseconds: number): Promise<void> {
  await sleep(milliseconds);
  // `isCollapsed` is true of a selection inside a shadow root, but `type` tells.
  while (document.getSelection()?.type === 'Range') {
    await new Promise((resume) => document.addEventListener('selectionchange', resume, { once: true }));
  }
}

async function colour(wrapper: HTMLElement): Promise<void> {
  const id = lang(wrapper.dataset.lang ?? '');
  const segments = [...wrapper.querySelectorAll('.lines')];
  const code = segments.map((segment) => segment.textContent).join('');
  if (!id || id === 'plaintext' || code.length > MAX_HIGHLIGHT) return;

  await pause(0);
  const tokens = tokenize(code, languages.find((language) => language.id === id)?.config);
  // Code must read the same in colour, whatever the tokenizer makes of it.
  if (tokens.map(([, text]) => text).join('') !== code) return;
  tokens.reverse();

  let sincePause = code.length;
  for (const segment of segments) {
    if (sincePause > SLICE) {
      await pause(40);
      sincePause = 0;
    }
    const { length } = segment.textContent;
    segment.replaceChildren(...takeNodes(tokens, length));
    sincePause += length;
  }
}

/** Pops tokens worth `length` characters. One that reaches further, such as a long comment, is split. */
function takeNodes(reversedTokens: [number, string][], length: number): (Node | string)[] {
  const nodes: (Node | string)[] = [];
  let plain = '';
  while (length > 0) {
    const [type, whole] = reversedTokens.pop()!;
    const text = whole.slice(0, length);
    if (text !== whole) reversedTokens.push([type, whole.slice(length)]);
    length -= text.length;
    const name = SugarHigh.TokenTypes[type]!;
    if (COLOURED.has(name)) {
      nodes.push(
        plain,
        Object.assign(document.createElement('span'), { className: `hl-${name}`, textContent: text }),
      );
      plain = '';
    } else plain += text;
  }
  return [...nodes, plain].filter(Boolean);
}
