/**
 * React hears a checkbox or a radio button change only by its click, which filling in a form does not send. Without
 * one the page would submit its old state. A plain event toggles nothing, and `_valueTracker` marks React's inputs.
 */
export function sendClicksToReact(form: HTMLFormElement, signal: AbortSignal): void {
  const options = { capture: true, signal };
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
}
