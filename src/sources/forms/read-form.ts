/** Decides whether a form is a search, one to fill in, or one to leave alone. */
import {
  elementsOf,
  fieldsOf,
  submitButtonsOf,
  type Control,
  type Field,
} from '../../shared/forms/fields.js';
import type { Labels } from '../../shared/forms/labels.js';
import { addressActs } from '../builtin/navigate/acting.js';
import { isSecretField, wordsOf } from '../builtin/read/secrets.js';
import { QUERY_NAME } from '../page/typed-input.js';
import { buttonText, captionOf, isPublic, type Sight } from './shown.js';

export interface OrdinaryForm {
  form: HTMLFormElement;
  fields: Map<string, Field>;
  /** Those that submit it. For a search, only the one that searches. */
  buttons: HTMLInputElement[];
  /** Its action, with its hidden fields as the query. */
  url: URL;
  isShown: boolean;
  /** For a search, the name of the field that takes the words. */
  query?: string;
}

const SIGN_IN_OR_PAY =
  /\b(?:(?:log|sign) ?(?:in|on)|sessions?|o?auth|sso|pay|payments?|checkout|billing|place order|anmelden|einloggen|connexion|iniciar sesión|entrar|bezahlen|payer|paiement|pagar)\b|ログイン|登录|支付/;
/** A payment provider keeps the card's fields in frames of its own. */
const CARD_FRAME = /card|payment|stripe|braintree|adyen|paypal/i;
const SEARCH = /(?<!re)search/i;

const isTyped = ({ type }: Control) =>
  /^(?:text|search|email|tel|number|password|month|textarea)$/.test(type);

/** A control can hide the form's own property of its name, so attributes are read. */
const setting = (form: HTMLFormElement, button: Element | undefined, name: string) =>
  button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';

function addressOf(form: HTMLFormElement, button: Element | undefined): URL | undefined {
  const action = setting(form, button, 'action') || form.ownerDocument.URL.replace(/[?#].*/, '');
  if (!URL.canParse(action, form.baseURI)) return undefined;
  const url = new URL(action, form.baseURI);
  for (const { type, name, value } of elementsOf(form))
    if (type === 'hidden') url.searchParams.append(name, value);
  return url;
}

/** What the form says about its purpose, apart from its fields. */
const purposeOf = (form: HTMLFormElement, url: URL, buttons: Element[]) =>
  [
    url.pathname,
    captionOf(form),
    ...['id', 'name', 'class'].map((name) => form.getAttribute(name)),
    ...buttons.map(buttonText),
  ].join(' ');

function isSensitive(form: HTMLFormElement, purpose: string, labels: Labels): boolean {
  const asksForSecret = (control: Control) =>
    isSecretField(control, labels.get(control)) ||
    /username|webauthn/.test(control.getAttribute('autocomplete') ?? '');
  return (
    elementsOf(form).filter(isTyped).some(asksForSecret) ||
    [...form.querySelectorAll('iframe')].some(({ name, title, src }) =>
      CARD_FRAME.test(`${name} ${title} ${src.split('?')[0]}`),
    ) ||
    SIGN_IN_OR_PAY.test(wordsOf(purpose))
  );
}

/** The address with every value that the model could choose, such as "delete" in a list's bulk actions. */
function withChoices(url: URL, controls: Control[]): URL {
  const query = new URLSearchParams(url.search);
  for (const control of controls) {
    const choices =
      'options' in control ? [...control.options] : [isTyped(control) ? { value: '' } : control];
    for (const { value } of choices) query.append(control.name, value);
  }
  return new URL(`?${query.toString()}`, url);
}

/**
 * The box of a search that may submit itself: a GET to this site, in this tab. An app's form has no method, and so
 * is a GET whatever its script does, so the form must also show that it searches.
 */
function searchBoxOf(form: HTMLFormElement, button: Element | undefined, url: URL): Control | undefined {
  const method = setting(form, button, 'method').toLowerCase();
  // The browser keeps this collection, where `querySelector` would read the page again for each form.
  const base = form.ownerDocument.getElementsByTagName('base')[0];
  const target = setting(form, button, 'target') || base?.target || '_self';
  const controls = elementsOf(form).filter((control) => control.name && isPublic(control));
  const isSafe =
    !/^(?:post|dialog)$/.test(method) &&
    target === '_self' &&
    url.origin === origin &&
    !addressActs(withChoices(url, controls));
  if (!isSafe || controls.some(({ type }) => /^(?:textarea|email|tel|file)$/.test(type))) return undefined;

  const boxes = controls.filter(({ type }) => type === 'search' || type === 'text');
  const box = boxes.find(({ type, name }) => type === 'search' || QUERY_NAME.test(name));
  if (form.closest('search, [role=search]')) return box ?? boxes[0];
  return method === 'get' || SEARCH.test(purposeOf(form, url, button ? [button] : [])) ? box : undefined;
}

export function readForm(form: HTMLFormElement, sight: Sight): OrdinaryForm | undefined {
  const all = submitButtonsOf(form);
  const searchButton = all.find((button) => SEARCH.test(buttonText(button))) ?? all[0];
  const url = addressOf(form, searchButton);
  if (!url || !isPublic(form, false) || isSensitive(form, purposeOf(form, url, all), sight.labels))
    return undefined;

  // A search box is often behind an icon. Any other hidden field may be a trap for bots.
  const box = searchBoxOf(form, searchButton, url);
  const fields = fieldsOf(form, (control) => control === box || sight.isOffered(control));

  const query = box?.name.trim();
  if (query && fields.has(query))
    return {
      form,
      fields,
      buttons: searchButton ? [searchButton] : [],
      url,
      isShown: sight.isShown(box!),
      query,
    };
  // A button is often disabled until the form has been filled in.
  const buttons = submitButtonsOf(form, '*').filter((button) => sight.isShown(button) && isPublic(button));
  return fields.size && buttons.length ? { form, fields, buttons, url, isShown: true } : undefined;
}
