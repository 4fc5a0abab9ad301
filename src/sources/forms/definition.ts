/** What the model is told of a form. The schema is that of a `<form toolname>`. */
import type { JsonObject } from '../../agent/conversation.js';
import type { Field } from '../../shared/forms/fields.js';
import type { Labels } from '../../shared/forms/labels.js';
import { schemaOf } from '../../shared/forms/schema.js';
import { shorten } from '../../shared/values.js';
import type { OrdinaryForm } from './read-form.js';
import { buttonText, captionOf, isPublic } from './shown.js';

const MAX_LABEL = 160;

export interface Definition {
  name: string;
  version: string;
  title: string;
  description: string;
  inputSchema: JsonObject;
  isSearch: boolean;
  untrustedDefinition: boolean;
}

/** Before its name has been made unique. */
export type Draft = Omit<Definition, 'version' | 'untrustedDefinition'>;

const tidy = (text: string) => shorten(text.replace(/\s+/g, ' ').replace(/^ | ?\*? ?$/g, ''), MAX_LABEL);

function labelOf({ controls: [control, other] }: Field, labels: Labels): string {
  if (!other) return labels.get(control) || captionOf(control) || control.getAttribute('placeholder') || '';
  const legend = control.closest('fieldset')?.querySelector('legend');
  return legend && isPublic(legend) ? legend.textContent : '';
}

export function describeForm(form: OrdinaryForm, labels: Labels): Draft {
  const { fields, buttons, query } = form;
  const schema = schemaOf(fields, labels, (field) => tidy(labelOf(field, labels)));
  // A model would invent a required name or address. The visitor adds what is missing.
  const inputSchema = JSON.parse(
    JSON.stringify({ ...schema, required: query ? [query] : undefined }),
  ) as JsonObject;
  if (query) {
    const description = "Search with this page's search form, and show the visitor the results.";
    return { name: 'search_form', title: 'Search', description, inputSchema, isSearch: true };
  }
  const choices = [...new Set(buttons.map((button) => tidy(buttonText(button))))].filter(Boolean);
  const subject = tidy(captionOf(form.form)) || choices[0] || 'Submit';
  const words =
    subject
      .toLowerCase()
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/g) ?? [];
  const press = choices.map((text) => `"${text}"`).join(' or ') || 'its button';
  return {
    name: ['fill', ...words.slice(0, 4), 'form'].join('_'),
    title: `Fill in “${subject}”`,
    description: `Fill in the "${subject}" form on this page, with only the values that you know. This sends nothing: the visitor checks it and presses ${press}.`,
    inputSchema,
    isSearch: false,
  };
}

export function uniqueName(wanted: string, taken: Set<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  taken.add(name);
  return name;
}
