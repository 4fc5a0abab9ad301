import { onScriptSubmit } from '../../shared/forms/script-submit.js';
import { documentOf } from './frames.js';
import { watchNavigation } from './navigation.js';

/** How a call's form was submitted, once it has been. */
export interface Submission {
  method?: string;
  /** The window that gets the answer, unless it is a new one, and what it showed until then. */
  target?: Window;
  shown?: Document;
  /** Resolves, as a runtime does, when that window starts to leave. Native's own word may come after the page has gone. */
  leaving?: Promise<null>;
}

/** Follows a form through one call, until `signal` aborts. */
export function watchForm(form: HTMLFormElement, signal: AbortSignal, onSubmit: () => void): Submission {
  let leave: (result: null) => void;
  const submission: Submission = { leaving: new Promise((resolve) => (leave = resolve)) };
  const options = { capture: true, signal };
  let isLeaving: () => boolean;

  function submitted(submitter: Element | null, navigates: () => boolean) {
    if (signal.aborted) return;
    isLeaving = navigates;
    const read = (name: string) => submitter?.getAttribute(`form${name}`) || form.getAttribute(name);
    submission.method = read('method') || 'get';
    const page = form.ownerDocument;
    const name = read('target') || page.querySelector<HTMLBaseElement>('base[target]')?.target;
    submission.target = targetOf(page.defaultView!, name);
    submission.shown = documentOf(submission.target);
    if (submission.shown)
      watchNavigation(submission.target!, (sign) => sign === 'unload' && isLeaving() && leave(null), signal);
    onSubmit();
  }

  form.addEventListener('submit', (event) => submitted(event.submitter, () => !event.defaultPrevented), {
    ...options,
    once: true,
  });
  // Many pages cancel the event, check the fields, and then submit by script.
  onScriptSubmit(form, () => submitted(null, () => true));

  // React hears a checkbox or a radio button change only by its click, which no runtime sends. Without one the
  // page would submit its old state. A plain event toggles nothing, and `_valueTracker` marks React's inputs.
  const clicked = new Set<EventTarget | null>();
  form.addEventListener('click', ({ target }) => clicked.add(target), options);
  form.addEventListener(
    'input',
    ({ target }) => {
      const box = target as Element;
      if (!clicked.has(box) && '_valueTracker' in box && box.matches('[type=checkbox], [type=radio]'))
        box.dispatchEvent(new Event('click', { bubbles: true, composed: true }));
      clicked.delete(box);
    },
    options,
  );
  return submission;
}

/** The window that a form navigates, unless it opens a new one. */
function targetOf(view: Window, name: string | null | undefined): Window | undefined {
  if (!name || name === '_self') return view;
  if (name === '_top' || name === '_parent') return (name === '_top' ? view.top : view.parent) ?? undefined;
  const frames = Array.from(view.document.querySelectorAll('iframe'));
  return frames.find((frame) => frame.name === name)?.contentWindow ?? undefined;
}
