/** Tells the visitor's text in a form from the assistant's own. */
import type { JsonObject } from '../../agent/conversation.js';
import { elementsOf, type Control } from '../../shared/forms/fields.js';
import { asText } from '../../shared/forms/fill.js';
import { holdsTyping } from './typed-input.js';

const filledIn = new WeakMap<Control, string | undefined>();

/** Each control that the input names, with its new text. */
const changesTo = (form: HTMLFormElement, input: JsonObject) =>
  elementsOf(form)
    .filter((control) => control.matches('input, textarea') && Object.hasOwn(input, control.name.trim()))
    .map((control) => [control, asText(input[control.name.trim()])] as const);

export function noteFilling(form: HTMLFormElement, input: JsonObject): void {
  for (const [control, text] of changesTo(form, input)) filledIn.set(control, text);
}

export const replacesTyping = (form: HTMLFormElement, input: JsonObject): boolean =>
  changesTo(form, input).some(
    ([control, text]) => holdsTyping(control) && ![text, filledIn.get(control)].includes(control.value),
  );
