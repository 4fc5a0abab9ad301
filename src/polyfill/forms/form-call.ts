import { elementsOf, fieldsOf, isInvalid, submitButtonsOf } from '../../shared/forms/fields.js';
import { fill } from '../../shared/forms/fill.js';
import { interceptScriptSubmit } from '../../shared/forms/script-submit.js';
import type { Host, Result } from '../host.js';

/** One call of a form's tool, from filling it in to the page's answer. */
export class FormCall {
  /** The submit event that belongs to this call, once there is one. */
  event?: SubmitEvent;
  /** What the page gave to `respondWith()`. */
  response?: Promise<unknown>;
  ended = false;
  readonly result: Promise<Result>;
  #resolve!: (result: Result) => void;
  #reject!: (error: DOMException) => void;

  constructor(
    private readonly host: Host,
    private readonly form: HTMLFormElement,
    private readonly signal: AbortSignal,
  ) {
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    signal.addEventListener('abort', () => this.fail('Tool execution cancelled'));
    interceptScriptSubmit(form, (submit) => {
      submit();
      this.succeed(null);
    });
  }

  async start(input: Record<string, unknown>) {
    const { form } = this;
    const submitsItself = form.hasAttribute('toolautosubmit');
    if (!submitsItself && !submitButtonOf(form)) {
      return this.fail(
        'No submit button was found, but for a form without `toolautosubmit`, there must be a submit button',
      );
    }
    // The page may react to a `change` by submitting or resetting the form.
    const isOver = () => this.ended || !!this.event;
    try {
      await fill(fieldsOf(form), input, isOver);
    } catch (error) {
      return this.fail((error as Error).message);
    }
    if (isOver()) return;
    if (!submitsItself) return submitButtonOf(form)?.focus();

    form.requestSubmit(submitButtonOf(form));
    if (this.event) return this.afterSubmit();
    const problems = problemsOf(form);
    this.fail(problems ? `Form validation failed: ${problems}` : 'The browser did not let the form submit');
  }

  /** Reads what the page's listeners did with the submit event. */
  afterSubmit() {
    const { response } = this;
    if (this.ended) return;
    if (!this.event?.defaultPrevented) return this.succeed(null);
    if (!response) {
      return this.fail(
        "The site has a programming error: it called preventDefault() on the 'submit' event, " +
          'without also calling respondWith() with the tool result',
      );
    }
    response
      .then(
        async (value) =>
          this.succeed(value === '' ? value : await this.host.settle(() => value, this.signal)),
        () => this.fail('respondWith promise was rejected'),
      )
      .catch((error: Error) => this.fail(error.message));
  }

  succeed(result: Result) {
    this.ended = true;
    this.#resolve(result);
  }

  fail(message: string) {
    this.ended = true;
    this.#reject(new DOMException(message, 'UnknownError'));
  }
}

const submitButtonOf = (form: HTMLFormElement) => submitButtonsOf(form)[0];

const problemsOf = (form: HTMLFormElement) =>
  elementsOf(form)
    .filter(isInvalid)
    .map((control) => `${control.name}: ${control.validationMessage}`)
    .join(' ');
