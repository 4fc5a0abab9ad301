/**
 * Sees what this document's tools return, before the runtime turns it into text. That step loses an Error or
 * a Map, fails on a BigInt or half an emoji, and can come too late for a tool that navigates.
 * The runtime, and so any other agent, still gets the value unchanged.
 */

interface Watcher {
  name: string;
  /** As JSON, to tell our call from another agent's. */
  input: string;
  resolve(returned: { value: unknown }): void;
}

const watchers = new Set<Watcher>();
const watched = new WeakSet<WebMCP.ModelContext>();

/** By name, the tools of a runtime that cannot list them. */
export const unlisted = new Map<string, { tool: WebMCP.ModelContextTool; signal?: AbortSignal }>();

/** Why the runtime refused a tool, by its name. The inspector shows these. */
export const refusals = new Map<string, string>();

/** Covers the tools that are registered from now on. */
export function watchRegistrations(context = globalThis.document?.modelContext): void {
  if (!context?.registerTool || watched.has(context)) return;
  watched.add(context);
  const register = context.registerTool.bind(context) as (tool: unknown, options: unknown) => unknown;
  Reflect.set(
    context,
    'registerTool',
    (given: WebMCP.ModelContextTool, options?: { signal?: AbortSignal }) => {
      const tool = typeof given?.execute === 'function' ? withWatching(given) : given;
      const result = register(tool, options);
      if (!context.getTools)
        Promise.resolve(result).then(
          () => unlisted.set(tool.name, { tool, signal: options?.signal }),
          reportError,
        );
      return notingRefusal(given?.name, result);
    },
  );
}

/** The page gets the rejection as before, and so does its console if the page ignores it. */
const notingRefusal = (name: string, result: unknown) =>
  result instanceof Promise
    ? result.catch((error: Error) => {
        if (error?.name !== 'AbortError') refusals.set(`${name}`, error?.message);
        throw error;
      })
    : result;

function withWatching(tool: WebMCP.ModelContextTool): WebMCP.ModelContextTool {
  const { name } = tool;
  const original = tool.execute.bind(tool);
  const execute: typeof original = (input, options) => {
    const watcher = [...watchers].find((each) => each.name === name && each.input === JSON.stringify(input));
    watchers.delete(watcher!);
    const result = original(input, options);
    return watcher ? Promise.resolve(result).then((value) => (watcher.resolve({ value }), value)) : result;
  };
  // The tool may be frozen, or an instance of a class with getters.
  return new Proxy({ ...tool, execute }, { get: (copy, key) => Reflect.get(key in copy ? copy : tool, key) });
}

/** Resolves when the next such call returns. It never does for a tool that was registered before we loaded. */
export function whenReturned(name: string, input: object, signal: AbortSignal): Promise<{ value: unknown }> {
  return new Promise((resolve) => {
    const watcher = { name, input: JSON.stringify(input), resolve };
    watchers.add(watcher);
    signal.addEventListener('abort', () => watchers.delete(watcher));
  });
}
