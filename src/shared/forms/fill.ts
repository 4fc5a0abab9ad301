import { choicesOf, takesMany, type Control, type Field } from './fields.js';

/** A control's property and its new value. `selected` takes the set of its options' values. */
type Write = [control: Control, property: 'value' | 'checked' | 'selected', value: unknown];

/** Fills a form, or rejects and leaves it untouched if any argument does not fit. */
export async function fill(
  fields: Map<string, Field>,
  input: Record<string, unknown>,
  isOver: () => boolean,
) {
  if (Array.isArray(input)) throw new Error('JSON input arguments must be an object');
  const writes = Object.entries(input).flatMap(([name, value]) => {
    const field = fields.get(name);
    if (!field)
      throw new Error(`Input contains a parameter "${name}" but there is no such parameter for the tool`);
    const planned = planWrites(field, value);
    if (planned) return planned;
    const text = asText(value);
    throw new Error(`Invalid value ${text === undefined ? '' : `"${text}" `}for parameter ${name}`);
  });
  // Every value is in place before the first event, since a listener may submit the form.
  const changed = writes.map(set);
  for (const [index, write] of writes.entries()) {
    if (isOver()) return;
    // An earlier listener may have drawn the form again, with its old values.
    if (set(write) || changed[index]) notify(write[0]);
    // Vue takes a change in by a microtask, and would build the next one on stale state.
    await Promise.resolve();
  }
}

export const asText = (value: unknown) =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? String(value)
    : undefined;

/** What would put `value` in the field, or nothing if it does not fit. */
function planWrites(field: Field, value: unknown): Write[] | undefined {
  const [control] = field.controls;
  const choices = choicesOf(field);
  if (choices) return planChoice(field, choices, value);

  const text = asText(value);
  if (text === undefined) return undefined;
  if (field.kind === 'checkbox') {
    if (!/^(true|false|1|0)$/i.test(text)) return undefined;
    return [[control, 'checked', /^(true|1)$/i.test(text)]];
  }
  return fits(control, text) ? [[control, 'value', text]] : undefined;
}

function planChoice(
  field: Field,
  choices: NonNullable<ReturnType<typeof choicesOf>>,
  value: unknown,
): Write[] | undefined {
  if (takesMany(field) !== Array.isArray(value)) return undefined;
  const texts = (Array.isArray(value) ? value : [value]).map(asText);
  const wanted = new Set(texts);
  const offered = new Set<unknown>(choices.map((choice) => choice.value));
  if (wanted.size < texts.length || !texts.every((text) => offered.has(text))) return undefined;

  const [control] = field.controls;
  if (field.kind === 'select-one') return [[control, 'value', texts[0]]];
  if (field.kind === 'radio')
    return [[field.controls.find((radio) => wanted.has(radio.value))!, 'checked', true]];
  if (field.kind === 'checkboxes')
    return field.controls.map((box) => [box, 'checked', wanted.has(box.value)]);
  return [[control, 'selected', wanted]];
}

/** An input empties a value that is not of its type, so a spare one tells without touching the form. */
function fits({ type, ownerDocument }: Control, text: string) {
  if (text === '') return type !== 'number' && type !== 'range';
  if (!/^(number|range|date|time|datetime-local|month|week)$/.test(type)) return true;
  const spare = ownerDocument.createElement('input');
  spare.type = type === 'range' ? 'number' : type;
  spare.value = text;
  return spare.value !== '';
}

/**
 * Whether it changed anything. It goes past a setter on the element itself: React puts one there, and ignores
 * the events of values that it saw set.
 */
function set([element, property, value]: Write): boolean {
  if (property === 'selected') {
    const options = [...(element as HTMLSelectElement).options];
    const wrong = options.filter((option) => option.selected !== (value as Set<string>).has(option.value));
    for (const option of wrong) option.selected = !option.selected;
    return wrong.length > 0;
  }
  const before: unknown = Reflect.get(element, property);
  Reflect.set(Object.getPrototypeOf(element), property, value, element);
  return Reflect.get(element, property) !== before;
}

function notify(control: Control) {
  control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  control.dispatchEvent(new Event('change', { bubbles: true }));
}
