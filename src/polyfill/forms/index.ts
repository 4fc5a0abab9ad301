import { fieldsOf } from '../../shared/forms/fields.js';
import { readLabels } from '../../shared/forms/labels.js';
import { schemaOf } from '../../shared/forms/schema.js';
import { shadowRootsIn } from '../../shared/forms/shadow-roots.js';
import type { Host, Registration, SyncForms } from '../host.js';
import { FormCall } from './form-call.js';
import { watchSubmits } from './submit-events.js';

const SYNC_MS = 100;
const FORMS = 'form[toolname]';

/** A frame that an ancestor's script serves can navigate away. Its window then shows no prototype. */
const hasLeftOrigin = ({ view }: Host) => !Object.getPrototypeOf(view);

/**
 * A frame that may not run scripts holds content that its site does not trust, such as a mail or a comment. The
 * browser is asked, since a sandbox can also come from a header or from a frame further up.
 */
const runsScripts = ({ lent, view }: Host) => !lent || view.matchMedia('(scripting: enabled)').matches;

/** A form as a tool. A change to any of this is a `toolchange`. */
interface FormTool {
  name: string;
  json: string;
  submitsItself: boolean;
}

/** Keeps a tool registered for each `<form toolname tooldescription>` of a document. */
export default function attachForms(host: Host): SyncForms | undefined {
  if (hasLeftOrigin(host)) return undefined;
  const registered = new Map<HTMLFormElement, FormTool & { tool: Registration }>();
  const calls = new WeakMap<EventTarget, FormCall>();
  const listenIn = watchSubmits(host.view, calls);
  listenIn(host.view);
  /** Those that held a form at the last deep search. */
  let shadowRoots: ShadowRoot[] = [];

  // The core watches for elements that come and go. This one adds what changes inside a form.
  let timer: number | undefined;
  const observer = new MutationObserver(() => {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      sync();
    }, SYNC_MS);
  });

  function register(form: HTMLFormElement, formTool: FormTool) {
    const { name, json } = formTool;
    const tool: Registration = {
      json,
      exposedTo: [],
      run(input, signal) {
        // The form may have stopped being this tool since it was last read.
        sync();
        if (registered.get(form)?.name !== name) throw new DOMException('Tool not found', 'NotFoundError');
        const call = new FormCall(host, form, signal);
        interrupt(form, 'Tool execution cancelled by a newer call');
        calls.set(form, call);
        void call.start(input);
        return call.result;
      },
    };
    registered.set(form, { ...formTool, tool });
    host.tools.set(name, tool);
    host.changed([]);
  }

  /** Once the form is submitted the action is under way, and its answer still counts. */
  function interrupt(form: HTMLFormElement, message: string) {
    const call = calls.get(form);
    if (!call?.event) call?.fail(message);
  }

  function sync(deep?: boolean) {
    if (hasLeftOrigin(host) || !runsScripts(host)) return;
    const { document } = host.view;
    if (deep) shadowRoots = shadowRootsIn(document).filter((root) => root.querySelector(FORMS));
    for (const root of shadowRoots) {
      listenIn(root);
      observer.observe(root, { subtree: true, childList: true });
    }
    const forms = [document, ...shadowRoots]
      .flatMap((root) => [...root.querySelectorAll<HTMLFormElement>(FORMS)])
      .filter((form) => form.isConnected);
    const labels = readLabels(new Set(forms.map((form) => form.getRootNode() as ParentNode)));
    const current = new Map<HTMLFormElement, FormTool>();
    for (const form of forms) {
      observer.observe(form, { subtree: true, attributes: true, characterData: true });
      const name = form.getAttribute('toolname')!;
      const description = form.getAttribute('tooldescription');
      if (description === null || !/^[\w.-]{1,128}$/.test(name)) continue;
      const title = form.getAttribute('tooltitle')?.replace(/\p{Cs}/gu, '\ufffd') ?? '';
      current.set(form, {
        name,
        json: JSON.stringify({ name, title, description, inputSchema: schemaOf(fieldsOf(form), labels) }),
        submitsItself: form.hasAttribute('toolautosubmit'),
      });
    }

    for (const [form, { name, json, submitsItself, tool }] of registered) {
      const now = current.get(form);
      if (now?.json === json && now.submitsItself === submitsItself) continue;
      registered.delete(form);
      if (host.tools.get(name) === tool) host.tools.delete(name);
      host.changed([]);
      // Filling in one field often changes the choices of another, which is no reason to give the call up.
      if (now?.name !== name) interrupt(form, 'Tool execution cancelled, since tool definition was updated');
    }
    for (const [form, formTool] of current) {
      if (!registered.has(form) && !host.tools.has(formTool.name)) register(form, formTool);
    }
  }

  return sync;
}
