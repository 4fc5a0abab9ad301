import { interceptScriptSubmit } from '../../shared/forms/script-submit.js';
import { documentOf } from './frames.js';
import { watchNavigation } from './navigation.js';
import { sendClicksToReact } from './react-inputs.js';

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
    capture: true,
    signal,
    once: true,
  });
  // Many pages cancel the event, check the fields, and then submit by script.
  interceptScriptSubmit(form, (submit) => {
    submitted(null, () => true);
    submit();
  });
  sendClicksToReact(form, signal);
  return submission;
}

/** The window that a form navigates, unless it opens a new one. */
function targetOf(view: Window, name: string | null | undefined): Window | undefined {
  if (!name || name === '_self') return view;
  if (name === '_top' || name === '_parent') return (name === '_top' ? view.top : view.parent) ?? undefined;
  const frames = Array.from(view.document.querySelectorAll('iframe'));
  return frames.find((frame) => frame.name === name)?.contentWindow ?? undefined;
}
