const listeners = new WeakMap<HTMLFormElement, () => void>();
const patched = new WeakSet<HTMLFormElement>();

/** `form.submit()` navigates without an event. This calls the form's latest listener after it. */
export function onScriptSubmit(form: HTMLFormElement, listener: () => void): void {
  listeners.set(form, listener);
  const { prototype } = form.ownerDocument.defaultView!.HTMLFormElement;
  if (patched.has(prototype)) return;
  patched.add(prototype);
  const submit = Reflect.get(prototype, 'submit');
  prototype.submit = function (this: HTMLFormElement) {
    submit.call(this);
    listeners.get(this)?.();
  };
}
