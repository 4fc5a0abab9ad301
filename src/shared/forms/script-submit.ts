type Interceptor = (submit: () => void) => void;

const interceptors = new WeakMap<HTMLFormElement, Interceptor>();
const patched = new WeakSet<HTMLFormElement>();

/** `form.submit()` navigates without an event. From now on it goes through the form's latest interceptor. */
export function interceptScriptSubmit(form: HTMLFormElement, interceptor: Interceptor): void {
  interceptors.set(form, interceptor);
  const { prototype } = form.ownerDocument.defaultView!.HTMLFormElement;
  if (patched.has(prototype)) return;
  patched.add(prototype);
  const original = Reflect.get(prototype, 'submit');
  prototype.submit = function (this: HTMLFormElement) {
    const submit = () => original.call(this);
    const intercept = interceptors.get(this);
    if (intercept) intercept(submit);
    else submit();
  };
}
