import type { Handle, Host, View } from './host.js';

const HINTS = ['consequentialHint', 'debugging', 'readOnlyHint', 'untrustedContentHint'] as const;
const TRUSTWORTHY = /^(https:|wss:|file:|\w+:\/\/((.+\.)?localhost\.?|127[.\d]+|\[::1\])(:\d+)?$)/;

/** Read now, since Chromium gives a removed frame no constructor that it has not used before. */
const Exception = DOMException;

export function fail(name: string, message: string): never {
  throw new Exception(message, name);
}

function invalid(what: string): never {
  throw new TypeError(`Invalid ${what}`);
}

const isObject = (value: unknown) => Object(value) === value;

const toJson = (value: unknown, what: string) => (isObject(value) && JSON.stringify(value)) || invalid(what);

function secureOrigins(urls: Iterable<string> = []) {
  if (!isObject(urls)) invalid('origins');
  return [...urls].map((url) => {
    try {
      const { origin } = new URL(url);
      if (TRUSTWORTHY.test(origin)) return origin;
    } catch {
      // What is not a URL gets the same error.
    }
    return fail('SecurityError', `Invalid origin ${url}`);
  });
}

/** A removed frame runs no timers and loads no chunks, so this must be checked before anything is awaited. */
function requireAttached(view: Window) {
  if (view.closed) fail('InvalidStateError', 'Invalid frame');
}

/** Keeps and runs the tools of one document. */
export const registry = (host: Host, view: View, context: EventTarget) =>
  ({
    emit(type, toolName) {
      context.dispatchEvent(Object.assign(new Event(type), { toolName }));
    },

    changed(exposedTo) {
      void Promise.resolve().then(() => host.emit('toolchange'));
      void host.frames?.then((frames) => frames?.announce(exposedTo));
    },

    list: () =>
      [...host.tools.values()].map(({ json }) => ({
        ...JSON.parse(json),
        origin: view.origin,
        window: view,
      })),

    async call({ name, origin, window }, input, signal) {
      signal.throwIfAborted();
      const tool = window === view && origin === view.origin && host.tools.get(name);
      if (!tool) fail('NotFoundError', 'Tool not found');
      const result = tool.run(view.JSON.parse(input), signal);
      signal.addEventListener('abort', () => host.emit('toolcancel', name));
      host.emit('toolactivated', name);
      return result;
    },

    async settle(work, signal) {
      let failure = 'Tool failed';
      try {
        const value = await work();
        // From here on the tool has done its work, and the caller must be able to tell.
        failure = 'Tool failed to serialize its result';
        return String(isObject(value) ? JSON.stringify(value) : value) || 'Operation succeeded';
      } catch (error) {
        if (!signal.aborted) console.error(error);
        fail('UnknownError', failure);
      }
    },
  }) satisfies Partial<Host>;

/** The public methods of `document.modelContext`. */
export const methods = (host: Host) => ({
  async registerTool(tool: WebMCP.ModelContextTool, options?: WebMCP.ModelContextRegisterToolOptions) {
    requireAttached(host.view);
    const { name, description, title = '', inputSchema, outputSchema, annotations, execute } = tool;
    const signal = options?.signal;
    const key = String(name);
    if (name === undefined || description === undefined || typeof execute !== 'function') {
      invalid('tool name, description or execute');
    }
    if (!/^[\w.-]{1,128}$/.test(key)) fail('InvalidStateError', 'Invalid tool name');
    if (host.tools.has(key)) fail('InvalidStateError', 'Duplicate tool name');
    if (description === '') fail('InvalidStateError', 'Invalid tool description');
    if (inputSchema !== undefined) toJson(inputSchema, 'inputSchema');
    signal?.throwIfAborted();

    const exposedTo = secureOrigins(options?.exposedTo);
    host.tools.set(key, {
      json: JSON.stringify({
        name: key,
        // Half an emoji is replaced, as in any `USVString`.
        title: String(title).replace(/\p{Cs}/gu, '\ufffd'),
        description: String(description),
        inputSchema,
        outputSchema,
        annotations: annotations && Object.fromEntries(HINTS.map((hint) => [hint, !!annotations[hint]])),
      }),
      exposedTo,
      run: (input, signal) => host.settle(() => execute(input, { signal }), signal),
    });
    signal?.addEventListener('abort', () => {
      host.tools.delete(key);
      host.changed(exposedTo);
    });
    host.changed(exposedTo);
    await host.frames?.then((frames) => frames?.check());
    signal?.throwIfAborted();
  },

  async getTools(options?: WebMCP.ModelContextGetToolOptions) {
    requireAttached(host.view);
    const fromOrigins = secureOrigins(options?.fromOrigins);
    const tools = await ((await host.refresh(true)) ?? host).list(fromOrigins);
    // Pages drop `window` from a handle to clone it or post it, and a second window would spoil that.
    for (const tool of tools)
      Object.defineProperty(tool, 'source', { value: tool.window, enumerable: false });
    return tools.sort((a, b) => (a.name < b.name ? -1 : 1));
  },

  executeTool: (
    tool: Handle & { source?: Window },
    input: unknown = {},
    options?: WebMCP.ModelContextExecuteToolOptions,
  ) =>
    new Promise((resolve, reject) => {
      requireAttached(host.view);
      const json = toJson(input, 'input');
      const signal = options?.signal;
      const handle = { name: tool.name, origin: tool.origin, window: tool.source ?? tool.window };
      if (!handle.origin || !handle.window) invalid('tool');
      requireAttached(handle.window);
      signal?.throwIfAborted();

      // The tool gets a signal of its own: it never sees the caller's reason, nor an abort after it has ended.
      const controller = new AbortController();
      let timer: number | undefined;
      const cancel = () => {
        reject(signal?.reason);
        // As in native WebMCP, the tool hears of it a task after the caller, and so has started by then.
        timer = window.setTimeout(() => controller.abort());
      };
      signal?.addEventListener('abort', cancel);
      Promise.resolve(host.frames)
        .then((frames) => (frames ?? host).call(handle, json, controller.signal))
        .finally(() => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', cancel);
        })
        .then(resolve, reject);
    }),
});
