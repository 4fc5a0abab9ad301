/** How far below the top of the log the reader's line is taken to be, in pixels. */
const READING_LINE = 48;

/** The innermost block that reaches below `y`. */
function blockAt(parent: Element, y: number): Element {
  if (parent.matches('p, tr, .lines, .bubble, .call')) return parent;
  for (const child of parent.children) if (child.getBoundingClientRect().bottom > y) return blockAt(child, y);
  return parent;
}

/**
 * The log is a reversed column, so its scroll position counts from the end: at 0 the browser itself keeps
 * the end in view, and streaming needs no script. Away from the end, scroll anchoring holds the reader's
 * place, and where a browser has none, the observer below does.
 */
export function follow(log: HTMLElement, content: HTMLElement, moved: (nearTop: boolean) => void) {
  let away = false;
  let height = 0;
  /** The part of a pixel that the last correction could not scroll. Left out, it would add up to a drift. */
  let remainder = 0;

  const anchor = new ResizeObserver(() => {
    const grown = content.offsetHeight - height;
    height += grown;
    if (grown) log.scrollTop -= grown;
  });

  log.addEventListener('scroll', () => {
    const wasAway = away;
    away = log.scrollTop < -8;
    if (away !== wasAway && !CSS.supports('overflow-anchor', 'auto')) {
      height = content.offsetHeight;
      if (away) anchor.observe(content);
      else anchor.disconnect();
    }
    // A few pixels short of the end, anchoring would hold the log there.
    if (!away && wasAway) log.scrollTop = 0;
    moved(away && log.scrollHeight - log.clientHeight + log.scrollTop < 300);
  });

  /** Returns a function that scrolls the element back to where it is now. */
  function hold(element: Element) {
    const top = element.getBoundingClientRect().top - remainder;
    return () => {
      const shift = () => (element.isConnected ? element.getBoundingClientRect().top - top : 0);
      if (Math.abs(shift()) >= 1) log.scrollTop += Math.round(shift());
      remainder = shift() % 1;
      height = content.offsetHeight;
    };
  }

  return {
    hold,
    /**
     * Runs `change` and keeps the reader's line in place. Scroll anchoring alone loses it when what is in view
     * is laid out anew, as when a column widens or a list gets spaced out.
     */
    keepingPlace(change: () => void) {
      const restore = away && hold(blockAt(content, log.getBoundingClientRect().top + READING_LINE));
      change();
      if (restore) restore();
    },
    isAway: () => away,
    toEnd(this: void) {
      if (away) log.scrollTop = 0;
    },
  };
}
