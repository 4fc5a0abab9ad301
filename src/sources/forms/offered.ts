/** Which of a page's forms become tools. */
import { LIMITS } from '../../agent/limits.js';
import { digest } from '../../shared/values.js';
import { warnOnce } from '../../shared/warn.js';
import { queryDeep } from '../page/frames.js';
import { markAround } from '../page/marks.js';
import { describeForm, uniqueName, type Definition, type Draft } from './definition.js';
import { readForm, type OrdinaryForm } from './read-form.js';
import { labelledBy, Sight } from './shown.js';

/** Each goes with every request. */
const MAX_FORMS = 8;
const ORDINARY = 'form:not([toolname])';

export type OfferedForm = OrdinaryForm & { definition: Definition };

const isTrusted = (element: Element) => markAround(element) === 'trusted';

/** A form's controls and their labels can stand anywhere on the page. */
const isWhollyTrusted = ({ form, fields, buttons }: OrdinaryForm, sight: Sight) =>
  [form, ...buttons, ...[...fields.values()].flatMap(({ controls }) => controls)].every((part) =>
    [part, ...sight.labelsOf(part), ...labelledBy(part)].every(isTrusted),
  );

function define(form: OrdinaryForm, draft: Draft, name: string, sight: Sight): OfferedForm {
  const named = { ...draft, name, untrustedDefinition: !isWhollyTrusted(form, sight) };
  const version = digest(JSON.stringify([named, form.url.origin, form.url.pathname]));
  return { ...form, definition: { ...named, version } };
}

/** An offered form as it is now, without a look at the page's other forms. Nothing if its tool would differ. */
export function readAgain({ form, definition }: OfferedForm): OfferedForm | undefined {
  if (!form.isConnected || !form.matches(ORDINARY)) return undefined;
  const sight = new Sight([form]);
  const read = readForm(form, sight);
  const now = read && define(read, describeForm(read, sight.labels), definition.name, sight);
  return now?.definition.version === definition.version ? now : undefined;
}

export function offeredForms(page: Document): OfferedForm[] {
  const candidates = queryDeep<HTMLFormElement>(page, ORDINARY);
  const sight = new Sight(candidates);
  const forms = candidates.flatMap((form) => readForm(form, sight) ?? []);
  forms.sort((a, b) => Number(!!b.query) - Number(!!a.query) || Number(b.isShown) - Number(a.isShown));

  // A page repeats its search box for each layout, and its "Add to cart" form for each product.
  const distinct = new Map<string, OrdinaryForm & { draft: Draft; isAmbiguous?: boolean }>();
  for (const form of forms) {
    const draft = describeForm(form, sight.labels);
    const key = JSON.stringify(form.query ? [form.url.pathname, ...form.fields.keys()] : draft);
    const first = distinct.get(key);
    if (!first) distinct.set(key, { ...form, draft });
    // The model could not choose between forms that look the same and send different things.
    else first.isAmbiguous ||= !form.query && form.url.href !== first.url.href;
  }

  const usable = [...distinct.values()].filter(({ isAmbiguous }) => !isAmbiguous);
  const kept = usable
    .filter(({ draft }) => JSON.stringify(draft).length <= LIMITS.schemaSize)
    .slice(0, MAX_FORMS);
  if (kept.length < usable.length)
    warnOnce(
      `Some forms are not offered: a page may have ${MAX_FORMS}, each with a schema of ${LIMITS.schemaSize} characters.`,
    );
  const taken = new Set<string>();
  return kept.map((form) => define(form, form.draft, uniqueName(form.draft.name, taken), sight));
}
