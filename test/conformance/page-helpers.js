// Loaded by every page of the suite, before the polyfill: short names for the API, and remote control of frames.

/** While set, the polyfill here hears no messages, which is how a hung frame looks from outside. */
window.deaf = false;
/** Every message that this window was sent, apart from remote control. */
window.overheard = [];

const replies = new Map();
const frameWindows = new Map([[name, window]]);

// It captures, to come before the polyfill's listener.
addEventListener(
  'message',
  async (event) => {
    const { control, id, script, outcome } = event.data;
    if (!control) {
      window.overheard.push(event.data);
      if (window.deaf) event.stopImmediatePropagation();
    }
    if (control === 'here') frameWindows.set(id, event.source);
    if (control === 'run') top.postMessage({ control: 'done', id, outcome: await runHere(script) }, '*');
    if (control === 'done') replies.get(id)(outcome);
  },
  true,
);
if (top !== window) top.postMessage({ control: 'here', id: name }, '*');

const runHere = (script) =>
  // oxlint-disable-next-line no-eval -- The tests send their own functions.
  (async () => (0, eval)(script))().then(
    (value) => ({ json: JSON.stringify(value) }),
    (error) => ({ error: `${error?.name}: ${error?.message}` }),
  );

Object.assign(window, {
  async runIn(frame, script) {
    await window.until(() => frameWindows.has(frame));
    const id = crypto.getRandomValues(new Uint32Array(2)).join();
    frameWindows.get(frame).postMessage({ control: 'run', id, script }, '*');
    return new Promise((resolve) => replies.set(id, resolve));
  },
  loadPolyfill: () => import('/webmcp-chat/lib/polyfill/index.js').then(() => true),
  iframes: {},
  log: [],
  never: () => new Promise(() => {}),
  async until(condition) {
    while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 10));
  },
  /** The value of a promise, or the name of its error. */
  outcome: (promise) => promise.catch((error) => `rejects ${error?.name ?? error}`),
  register: (tool, options) =>
    document.modelContext.registerTool({ description: 'A tool', execute: () => tool.name, ...tool }, options),
  names: async (fromOrigins) =>
    (await document.modelContext.getTools({ fromOrigins })).map((tool) => tool.name),
  async tool(name, fromOrigins) {
    let found;
    await window.until(async () => {
      found = (await document.modelContext.getTools({ fromOrigins })).find((tool) => tool.name === name);
      return found;
    });
    return found;
  },
  execute: (...args) => document.modelContext.executeTool(...args),
  executeAndAbort(handle) {
    const controller = new AbortController();
    const call = window.execute(handle, {}, { signal: controller.signal });
    controller.abort('mine');
    return window.outcome(call);
  },
  /** A tool that never returns, and logs its start and its abort. */
  registerEndless: (options) =>
    window.register(
      {
        name: 'endless',
        execute(_input, { signal }) {
          window.log.push('started');
          signal.onabort = () => window.log.push(`aborted ${signal.reason.name}`);
          return window.never();
        },
      },
      options,
    ),
  logEvents(...types) {
    for (const type of types) {
      document.modelContext.addEventListener(type, ({ toolName }) =>
        window.log.push(toolName ? `${type} ${toolName}` : type),
      );
    }
  },
});
