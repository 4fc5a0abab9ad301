/** What runs in the visitor's page. A form is named by its tool's version, so one that has changed is not found. */
import type { JsonObject } from '../../agent/conversation.js';
import type { Result } from '../../agent/source.js';
import { isInvalid } from '../../shared/forms/fields.js';
import { fill } from '../../shared/forms/fill.js';
import { interceptScriptSubmit } from '../../shared/forms/script-submit.js';
import { messageOf, sleep } from '../../shared/values.js';
import type { VisitorPage } from '../builtin/builtin.js';
import { statusWhenDrawn, whenDrawn } from '../builtin/navigate/travel.js';
import { stop, stopSignal } from '../builtin/stopping.js';
import { sendClicksToReact } from '../page/react-inputs.js';
import { noteFilling, replacesTyping } from '../page/replaced-input.js';
import { hasTypedInput } from '../page/typed-input.js';
import { offeredForms, readAgain, type OfferedForm } from './offered.js';
import type { OrdinaryForm } from './read-form.js';

const SEARCHED: Result = {
  type: 'result',
  text: 'Searched. To go to a result, open its link.',
  failed: false,
  withPage: true,
};

const failure = (error: string): Result => ({
  type: 'result',
  text: JSON.stringify({ error }),
  failed: true,
});

/** From the latest listing. */
let listed: OfferedForm[] = [];

/** The whole page is read only if the form that was listed has changed or been drawn anew. */
function find({ document }: VisitorPage, version: string): OfferedForm | undefined {
  const isWanted = ({ definition }: OfferedForm) => definition.version === version;
  const known = listed.find(isWanted);
  return (known && readAgain(known)) ?? offeredForms(document).find(isWanted);
}

/** Only names, since the browser's messages can quote what the visitor typed. */
const invalidFields = ({ fields }: OrdinaryForm) =>
  [...fields].filter(([, { controls }]) => controls.some(isInvalid)).map(([name]) => name);

/** Gives a failure, or nothing if it worked. A page that submits on every change is kept from it until `signal` aborts. */
async function fillIn(
  { form, fields }: OrdinaryForm,
  input: JsonObject,
  signal: AbortSignal,
): Promise<Result | undefined> {
  const filling = new AbortController();
  const holdBack = (event: Event) => {
    if (event.target !== form) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  form.getRootNode().addEventListener('submit', holdBack, { capture: true, signal });
  interceptScriptSubmit(form, (submit) => signal.aborted && submit());
  sendClicksToReact(form, filling.signal);
  try {
    await fill(fields, input, () => false);
    noteFilling(form, input);
    return undefined;
  } catch (error) {
    return failure(messageOf(error));
  } finally {
    filling.abort();
  }
}

/** A page may submit a form some time after its last change. */
function untilVisitorActs(page: Document): AbortSignal {
  const acted = new AbortController();
  const { signal } = acted;
  for (const type of ['pointerdown', 'keydown', 'click', 'input'])
    page.addEventListener(type, ({ isTrusted }) => isTrusted && acted.abort(), { capture: true, signal });
  return signal;
}

export const inPage = {
  stop,

  list: ({ document }: VisitorPage) => (listed = offeredForms(document)).map(({ definition }) => definition),

  replacesTyping(page: VisitorPage, version: string, input: JsonObject) {
    const found = find(page, version);
    return !!found && replacesTyping(found.form, input);
  },

  /** The button is not focused: the visitor's next Enter is meant for the chat. */
  async draft(page: VisitorPage, version: string, input: JsonObject): Promise<Result | undefined> {
    const found = find(page, version);
    if (!found) return undefined;
    const failed = await fillIn(found, input, untilVisitorActs(page.document));
    if (failed) return failed;
    found.form.scrollIntoView({ block: 'center' });
    const missing = invalidFields(found);
    const text = JSON.stringify({
      filledIn: true,
      sent: false,
      missingOrInvalid: missing.length ? missing : undefined,
      next: 'Tell the visitor to check the form on the page and send it themselves.',
    });
    return { type: 'result', text, failed: false };
  },

  /** If the results are a new page, this never resolves, and `results` runs there. */
  async search(
    page: VisitorPage,
    version: string,
    input: JsonObject,
    isApproved: boolean,
  ): Promise<Result | undefined> {
    const found = find(page, version);
    if (!found?.definition.isSearch) return undefined;
    if (!isApproved && hasTypedInput(page.document))
      return failure('The visitor has begun to type on this page. Nothing was searched.');
    const signal = stopSignal();
    const hold = new AbortController();
    const failed = await fillIn(found, input, hold.signal);
    // A Stop that came meanwhile is still on its way here.
    await sleep();
    hold.abort();
    signal.throwIfAborted();
    if (failed) return failed;
    const { form, buttons } = found;
    if (!form.noValidate && !form.checkValidity())
      return failure(`Nothing was searched. Missing or invalid: ${invalidFields(found).join(', ')}.`);
    const drawn = whenDrawn(page.document, (hasChanged) => hasChanged);
    form.requestSubmit(buttons[0]);
    await drawn;
    return SEARCHED;
  },

  /** A site such as Sphinx's starts to search only when its index has loaded. */
  async results({ document }: VisitorPage): Promise<Result> {
    const status = await statusWhenDrawn(document, () => document.readyState === 'complete');
    return status < 400 ? SEARCHED : { ...failure(`The site answered with HTTP ${status}.`), withPage: true };
  },
};
