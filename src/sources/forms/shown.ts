/** What of a form the visitor can see, and the site has not marked private. */
import type { Control } from '../../shared/forms/fields.js';
import { markAround, markOf } from '../page/marks.js';
import { isHidden, type Box } from '../builtin/read/visibility.js';

/** With `wholly`, nothing inside it is private either. */
export const isPublic = (element: Element, wholly = true): boolean =>
  markAround(element) !== 'private' &&
  !(wholly && [...element.querySelectorAll('[data-webmcp-chat]')].some((part) => markOf(part) === 'private'));

function boxOf(element: Element): Box {
  const parent = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot).host;
  return { element, style: getComputedStyle(element), parent: parent ? boxOf(parent) : undefined };
}

export function isShown(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true }) || element.closest('[inert]')) return false;
  for (let box: Box | undefined = boxOf(element); box; box = box.parent)
    if (isHidden(box, box.style.display)) return false;
  return true;
}

/** Themes hide the real checkbox, radio button or list, and draw their own beside its label. */
export const isOffered = (control: Control): boolean =>
  control.type !== 'hidden' &&
  isPublic(control) &&
  (isShown(control) ||
    (/^(?:checkbox|radio|select)/.test(control.type) && [...control.labels!].some(isShown)));

export function nameOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const sources = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const texts = sources
    .map((id) => root.getElementById(id))
    .map((label) => (label && isPublic(label) ? label.textContent : ''));
  return texts.join(' ').trim() || element.getAttribute('aria-label') || element.getAttribute('title') || '';
}

export const buttonText = (button: Element): string =>
  (button.localName === 'input'
    ? button.getAttribute('alt') || button.getAttribute('value')
    : button.textContent.trim()) || nameOf(button);
