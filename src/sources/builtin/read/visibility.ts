/** Whether a sighted visitor can see something, now or by scrolling. */

/** An element with its computed style, in the chain of those that are drawn around it. */
export interface Box {
  element: Element;
  style: CSSStyleDeclaration;
  parent?: Box;
  /** The colour behind its text, or `null` if a picture may be there. Filled in on first use. */
  backdrop?: string | null;
}

const TRANSPARENT = /^rgba\(.*, 0\)$|\/ 0\)$/;
const CLIPPED_AWAY = /^(?:inset\((?:50|100)%\)|circle\(0(?:px|%)[ )]|rect\((?:[01]px,? ?){4}\))/;

/** Whether nothing in the element shows. An element that is not in the drawn tree has no `display`. */
export function isHidden(box: Box, display: string): boolean {
  const { element, style } = box;
  if (!display || display === 'none') return true;
  if (display === 'contents') return false;
  if (+style.opacity < 0.05) return true;
  const { position } = style;
  const isPlaced = position === 'absolute' || position === 'fixed';
  if (display === 'inline') return position === 'relative' && isOffPage(box, false);
  if (style.contentVisibility === 'hidden' || CLIPPED_AWAY.test(style.clipPath)) return true;
  if (isPlaced && CLIPPED_AWAY.test(style.getPropertyValue('clip'))) return true;
  if (position !== 'static' && isOffPage(box, position === 'fixed')) return true;
  // The overflow of these two belongs to the window.
  if (style.overflow === 'visible' || element.matches('html, body')) return false;
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 || height <= 1;
}

function isOffPage(box: Box, isFixed: boolean): boolean {
  const { left, top, right, bottom, width, height } = box.element.getBoundingClientRect();
  const { innerWidth, innerHeight } = box.element.ownerDocument.defaultView!;
  // An empty box says nothing of where its content is.
  const isBefore = (x: number, y: number) =>
    (width ? x <= 0 : x < -innerWidth) || (height ? y <= 0 : y < -innerHeight);
  if (isFixed) return isBefore(right, bottom) || left >= innerWidth || top >= innerHeight;
  if (!isBefore(right, bottom)) return false;
  let [x, y] = [right, bottom];
  for (let around = box.parent; around; around = around.parent) {
    const { scrollLeft, scrollTop, scrollWidth, clientWidth } = around.element;
    x += around.style.direction === 'rtl' ? scrollWidth - clientWidth : scrollLeft;
    y += scrollTop;
  }
  return isBefore(x, y);
}

function backdropOf(start: Box): string | null {
  const unknown: Box[] = [];
  let backdrop: Box['backdrop'];
  for (let box: Box | undefined = start; box && (backdrop = box.backdrop) === undefined; box = box.parent) {
    unknown.push(box);
    const { style } = box;
    if (style.backgroundImage !== 'none') backdrop = null;
    else if (!TRANSPARENT.test(style.backgroundColor)) backdrop = style.backgroundColor;
    else if (style.position !== 'static') backdrop = null;
    else if (!box.parent) backdrop = style.colorScheme.includes('dark') ? null : 'rgb(255, 255, 255)';
    if (backdrop !== undefined) break;
  }
  for (const box of unknown) box.backdrop = backdrop;
  return backdrop ?? null;
}

/** Whether the element's own text shows. Its children may undo each of these styles. */
export function showsText(box: Box): boolean {
  const { style } = box;
  if (style.visibility !== 'visible' || parseFloat(style.fontSize) < 2) return false;
  if (parseFloat(style.textIndent) <= -999) return false;
  if (/disc|circle|square/.test(style.getPropertyValue('-webkit-text-security'))) return false;
  const { color } = style;
  return TRANSPARENT.test(color) ? style.backgroundClip === 'text' : color !== backdropOf(box);
}
