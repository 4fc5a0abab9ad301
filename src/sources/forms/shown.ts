/** What of a form the visitor can see, and the site has not marked private. */
import type { Control } from '../../shared/forms/fields.js';
import { readLabels, type Labels } from '../../shared/forms/labels.js';
import { markAround, markOf } from '../page/marks.js';
import { nameOf } from '../builtin/read/controls.js';
import { isHidden, type Box } from '../builtin/read/visibility.js';

/** With `wholly`, nothing inside it is private either. */
export const isPublic = (element: Element, wholly = true): boolean =>
  markAround(element) !== 'private' &&
  !(wholly && [...element.querySelectorAll('[data-webmcp-chat]')].some((part) => markOf(part) === 'private'));

/** One look at some forms. It reads each label and each ancestor once, so it must not outlast a task. */
export class Sight {
  /** The text of the public labels. */
  readonly labels: Labels;

  /** Each control's own `labels` would read the whole document. */
  readonly #labelElements = new Map<Element | null, Element[]>();
  readonly #boxes = new Map<Element, Box & { isHidden: boolean }>();

  constructor(forms: Element[]) {
    const roots = new Set(forms.map((form) => form.getRootNode() as ParentNode));
    this.labels = readLabels(roots, isPublic);
    for (const label of [...roots].flatMap((root) => [...root.querySelectorAll('label')])) {
      const { control } = label;
      if (!this.#labelElements.get(control)?.push(label)) this.#labelElements.set(control, [label]);
    }
  }

  labelsOf(control: Element): Element[] {
    return this.#labelElements.get(control) ?? [];
  }

  isShown(element: Element): boolean {
    return (
      element.checkVisibility({ visibilityProperty: true }) &&
      !element.closest('[inert]') &&
      !this.#boxOf(element).isHidden
    );
  }

  /** Themes hide the real checkbox, radio button or list, and draw their own beside its label. */
  isOffered(control: Control): boolean {
    const hasShownLabel = () => this.labelsOf(control).some((label) => this.isShown(label));
    return (
      control.type !== 'hidden' &&
      isPublic(control) &&
      (this.isShown(control) || (/^(?:checkbox|radio|select)/.test(control.type) && hasShownLabel()))
    );
  }

  #boxOf(element: Element): Box & { isHidden: boolean } {
    const known = this.#boxes.get(element);
    if (known) return known;
    const around = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot).host;
    const parent = around ? this.#boxOf(around) : undefined;
    const box = { element, style: getComputedStyle(element), parent, isHidden: false };
    box.isHidden = parent?.isHidden || isHidden(box, box.style.display);
    this.#boxes.set(element, box);
    return box;
  }
}

export function labelledBy(element: Element): Element[] {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  return ids.flatMap((id) => (element.getRootNode() as Document | ShadowRoot).getElementById(id) ?? []);
}

/** The text that `aria-labelledby` points to, or else the element's own name. */
export function captionOf(element: Element): string {
  const texts = labelledBy(element).map((label) => (isPublic(label) ? label.textContent : ''));
  return texts.join(' ').trim() || nameOf(element);
}

export const buttonText = (button: Element): string =>
  (button.localName === 'input'
    ? button.getAttribute('alt') || button.getAttribute('value')
    : button.textContent.trim()) || captionOf(button);
