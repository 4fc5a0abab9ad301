export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** One argument of a form's tool: a control, or the radio buttons or checkboxes that share a name. */
export interface Field {
  /** An input's type, or `select-one`, `select-multiple`, `textarea`, `checkboxes`. */
  kind: string;
  controls: [Control, ...Control[]];
}

const BUTTON_OR_FILE = /^(submit|button|reset|image|file)$/;
const IGNORES_READONLY = /^(checkbox|radio|range|color|hidden)$/;

/** A control named `elements` hides the form's own property. */
export const elementsOf = (form: HTMLFormElement) => [
  ...(Reflect.get(HTMLFormElement.prototype, 'elements', form) as Iterable<Control>),
];

/** Where a browser has no month or week input, `type` says `text`, but the format that the site expects stays. */
const kindOf = (control: Control) =>
  control
    .getAttribute('type')
    ?.toLowerCase()
    .match(/^(month|week)$/)?.[0] ?? control.type;

const isFillable = (control: Control) =>
  control.matches(':is(input, select, textarea):enabled') &&
  !BUTTON_OR_FILE.test(control.type) &&
  (!(control as HTMLInputElement).readOnly || IGNORES_READONLY.test(control.type));

/** The fields that an agent may fill, by name, in document order. */
export function fieldsOf(form: HTMLFormElement, isWanted = (_control: Control) => true): Map<string, Field> {
  const groups = new Map<string, Field['controls']>();
  for (const control of elementsOf(form).filter(isFillable).filter(isWanted)) {
    const name = control.name.trim();
    if (name && !groups.get(name)?.push(control)) groups.set(name, [control]);
  }

  const fields = new Map<string, Field>();
  for (const [name, controls] of groups) {
    const kind = kindOf(controls[0]);
    if (kind === 'hidden' && !controls[0].getAttribute('toolparamdescription')) continue;
    if (controls.length === 1) fields.set(name, { kind, controls });
    else if (/^(radio|checkbox)$/.test(kind) && controls.every(({ type }) => type === kind)) {
      fields.set(name, { kind: kind === 'radio' ? kind : 'checkboxes', controls });
    }
  }
  return fields;
}

/** The options, radio buttons or checkboxes that a field chooses among, if it is that kind of field. */
export function choicesOf({ kind, controls }: Field): (HTMLOptionElement | HTMLInputElement)[] | undefined {
  if (kind.startsWith('select')) return [...(controls[0] as HTMLSelectElement).options];
  return kind === 'radio' || kind === 'checkboxes' ? (controls as HTMLInputElement[]) : undefined;
}

export const takesMany = ({ kind }: Field) => kind === 'checkboxes' || kind === 'select-multiple';

/** `elements` leaves out image buttons. */
export const submitButtonsOf = (form: HTMLFormElement, selector = ':enabled') =>
  ([...elementsOf(form), ...form.querySelectorAll('input[type=image]')] as HTMLInputElement[]).filter(
    (control) => /^(submit|image)$/.test(control.type) && control.form === form && control.matches(selector),
  );

export const isInvalid = (control: Control) => control.willValidate && !control.validity.valid;
