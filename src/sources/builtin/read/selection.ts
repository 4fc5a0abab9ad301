/** What the visitor has selected. Moving to the chat's field clears a selection, so the last one is kept. */
import { pageDocument } from '../../page/frames.js';

const page = pageDocument();
let kept: Range | undefined;

function update() {
  const selection = page.getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (range && !range.collapsed && range.startContainer.getRootNode() === page) kept = range.cloneRange();
  else if (!page.activeElement?.matches('webmcp-chat, input, textarea, iframe')) kept = undefined;
}

page.addEventListener('selectionchange', update);
update();

/** A selection that no longer shows goes with one message only. */
export function takeSelection(): Range | undefined {
  update();
  const range = kept;
  kept = undefined;
  return range;
}
