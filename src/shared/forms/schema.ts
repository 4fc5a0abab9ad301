import { choicesOf, takesMany, type Control, type Field } from './fields.js';
import type { Labels } from './labels.js';

const MONTH = '[0-9]{4}-(0[1-9]|1[0-2])';
const DATE_HINT = "Dates MUST be provided in 'YYYY-MM-DD' format.";

/** The input schema that Chromium derives from a form. Keys whose value is `undefined` vanish in JSON. */
export function schemaOf(
  byName: Map<string, Field>,
  labels: Labels,
  labelOf: (field: Field, labels: Labels) => string | null | undefined = declaredLabel,
) {
  const fields = [...byName];
  const properties = fields.map(([name, field]) => [
    name,
    { ...valueSchema(field, labels), description: describe(field, labelOf(field, labels)) },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: fields
      .filter(([, field]) => field.controls.some(({ required }) => required))
      .map(([name]) => name),
  };
}

function valueSchema(field: Field, labels: Labels): object {
  const choices = choicesOf(field);
  if (choices) {
    const one = {
      type: 'string',
      anyOf: choices.map((choice) => ({
        type: 'string',
        const: choice.value,
        title: choice.localName === 'option' ? choice.textContent : labels.get(choice) || undefined,
      })),
      enum: choices.map(({ value }) => value),
    };
    return takesMany(field) ? { type: 'array', items: one, uniqueItems: true } : one;
  }

  const input = field.controls[0] as HTMLInputElement;
  switch (field.kind) {
    case 'checkbox':
      return { type: 'boolean' };
    case 'number':
      return { ...numberSchema(input), pattern: patternOf(input) };
    case 'range':
      return numberSchema(input, { minimum: 0, maximum: 100, step: 1 });
    case 'date':
      return { type: 'string', format: 'date' };
    case 'time':
      return { type: 'string', format: `^${timeFormat(input)}$` };
    case 'datetime-local':
      return { type: 'string', format: `^${MONTH}-[0-9]{2}T${timeFormat(input)}$` };
    case 'month':
      return { type: 'string', format: `^${MONTH}$` };
    case 'week':
      return { type: 'string', format: '^[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])$' };
    case 'color':
      return { type: 'string', format: '^#[0-9a-zA-Z]{6}$' };
    default:
      return { type: 'string', pattern: patternOf(input) };
  }
}

function numberIn(input: HTMLInputElement, attribute: string) {
  const value = Number(input.getAttribute(attribute) || NaN);
  return Number.isFinite(value) ? value : undefined;
}

function stepOf(input: HTMLInputElement) {
  const step = numberIn(input, 'step');
  return step && step > 0 ? step : undefined;
}

function numberSchema(input: HTMLInputElement, defaults?: Record<'minimum' | 'maximum' | 'step', number>) {
  const step = input.step.toLowerCase() === 'any' ? defaults?.step : (stepOf(input) ?? 1);
  // HTML counts steps from `min` or `value`, and JSON Schema from zero. They agree only if that base is a step.
  const steps = (numberIn(input, 'min') ?? numberIn(input, 'value') ?? 0) / (step ?? NaN);
  return {
    type: 'number',
    minimum: numberIn(input, 'min') ?? defaults?.minimum,
    maximum: numberIn(input, 'max') ?? defaults?.maximum,
    multipleOf: Math.abs(steps - Math.round(steps)) < 1e-9 ? step : undefined,
  };
}

function timeFormat(input: HTMLInputElement) {
  const step = stepOf(input) ?? 60;
  const fraction = step < 1 ? '(\\.[0-9]{1,3})?' : '';
  return `([01][0-9]|2[0-3]):[0-5][0-9]${step < 60 ? `(:[0-5][0-9]${fraction})?` : ''}`;
}

/** Browsers ignore a pattern that does not compile. */
function patternOf({ pattern }: HTMLInputElement) {
  try {
    return pattern && new RegExp(pattern, 'v') ? pattern : undefined;
  } catch {
    return undefined;
  }
}

function declaredLabel({ controls }: Field, labels: Labels) {
  const [control] = controls;
  return controls.length > 1
    ? fieldsetAround(controls)?.getAttribute('toolparamdescription')
    : control.getAttribute('toolparamdescription') ||
        labels.get(control) ||
        control.getAttribute('aria-description');
}

function describe({ kind }: Field, text: string | null | undefined) {
  if (kind === 'date') return text ? `${text} (${DATE_HINT})` : DATE_HINT;
  return text || undefined;
}

function fieldsetAround(controls: Field['controls']) {
  const last = controls.at(-1) as Control;
  let fieldset = controls[0].closest('fieldset');
  while (fieldset && !fieldset.contains(last)) fieldset = fieldset.parentElement?.closest('fieldset') ?? null;
  return fieldset;
}
