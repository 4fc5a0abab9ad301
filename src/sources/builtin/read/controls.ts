/** Form controls, as `{kind name: state}`. A visible label is ordinary text beside its control. */
import { isSecretField } from './secrets.js';

const MAX_OPTIONS = 30;
const BUTTON_TYPES = /^(?:button|submit|reset|image)$/;
const ARIA_STATES = ['checked', 'selected', 'pressed', 'current'];

export const isToggle = (element: Element | null): element is HTMLInputElement =>
  element?.localName === 'input' && /^(?:checkbox|radio)$/.test((element as HTMLInputElement).type);

/** The name of something that has no text, such as an icon. */
export const nameOf = (element: Element): string =>
  element.getAttribute('aria-label') || element.getAttribute('title') || '';

/** The states that a site's own widget declares. */
export function ariaState(element: Element): string {
  if (!element.hasAttribute('role') && element.localName !== 'button') return '';
  const states = ARIA_STATES.filter((state) => element.getAttribute(`aria-${state}`) === 'true');
  if (element.matches(':disabled, [aria-disabled=true]')) states.push('disabled');
  return states.length ? ` (${states.join(', ')})` : '';
}

function choicesOf(select: HTMLSelectElement, isShown: (option: Element) => boolean): string {
  const options = [...select.options].filter(isShown);
  const chosen = options.filter(({ selected }) => selected).map(({ label }) => label);
  const listed = options
    .slice(0, MAX_OPTIONS)
    .map(({ label, disabled }) => label + (disabled ? ' (disabled)' : ''));
  const more = options.length > MAX_OPTIONS ? ` and ${options.length - MAX_OPTIONS} more` : '';
  return `"${chosen.join(', ')}" of ${listed.join(', ')}${more}`;
}

export function describeControl(
  element: Element,
  label: string | undefined,
  isShown: (option: Element) => boolean,
): string {
  const control = element as HTMLInputElement;
  const { localName, type } = control;
  const flags = control.matches(':disabled') ? ' (disabled)' : control.required ? ' (required)' : '';
  if (BUTTON_TYPES.test(type))
    return `{button: ${control.alt || control.value || nameOf(control) || type}${flags}}`;

  const name = nameOf(control) || control.placeholder || '';
  const kind = localName === 'select' ? localName : type === 'textarea' ? 'text' : type;
  const state = isToggle(element)
    ? element.checked
      ? 'on'
      : 'off'
    : isSecretField(control, label) || !isShown(control)
      ? 'not read'
      : localName === 'select'
        ? choicesOf(element as HTMLSelectElement, isShown)
        : `"${type === 'file' ? Array.from(control.files!, (file) => file.name).join(', ') : control.value}"`;
  return `{${kind}${name && ` ${name}`}: ${state}${flags}}`;
}
