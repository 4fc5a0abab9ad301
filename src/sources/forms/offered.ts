/** Which of a page's forms become tools. */
import { LIMITS } from '../../agent/limits.js';
import { readLabels } from '../../shared/forms/labels.js';
import { warnOnce } from '../../shared/warn.js';
import { queryDeep } from '../page/frames.js';
import { describeForm, withName, type Definition, type Draft } from './definition.js';
import { readForm, type OrdinaryForm } from './read-form.js';
import { isPublic } from './shown.js';

/** Each goes with every request. */
const MAX_FORMS = 8;

export function offeredForms(page: Document): (OrdinaryForm & { definition: Definition })[] {
  const candidates = queryDeep<HTMLFormElement>(page, 'form:not([toolname])');
  const labels = readLabels(new Set(candidates.map((form) => form.getRootNode() as ParentNode)), isPublic);
  const forms = candidates.flatMap((form) => readForm(form, labels) ?? []);
  forms.sort((a, b) => Number(!!b.query) - Number(!!a.query) || Number(b.isShown) - Number(a.isShown));

  // A page repeats its search box for each layout, and its "Add to cart" form for each product.
  const distinct = new Map<string, OrdinaryForm & { draft: Draft; isAmbiguous?: boolean }>();
  for (const form of forms) {
    const draft = describeForm(form, labels);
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
  return kept.map((form) => ({ ...form, definition: withName(form.draft, form.url, taken) }));
}
