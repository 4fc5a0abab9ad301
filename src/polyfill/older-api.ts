/**
 * For embed.js: serves scripts that were written for `navigator.modelContext`. A script that finds it may call
 * any method of that time, so those are here too.
 */
type Tool = WebMCP.ModelContextTool;

function addOlderMethods(context: WebMCP.ModelContext) {
  const register = context.registerTool.bind(context) as (tool: Tool, options: object) => unknown;
  const controllers = new Map<string, AbortController>();
  let provided: Tool[] = [];

  function registerTool(tool: Tool, options?: WebMCP.ModelContextRegisterToolOptions) {
    const controller = controllers.get(tool?.name) ?? new AbortController();
    controllers.set(tool?.name, controller);
    const signal = options?.signal ? AbortSignal.any([options.signal, controller.signal]) : controller.signal;
    return register(tool, { ...options, signal });
  }

  function unregisterTool(name: string) {
    controllers.get(name)?.abort();
    controllers.delete(name);
  }

  /** Replaces only what it provided before, so that one script cannot remove another's tools. */
  function provideContext({ tools = [] }: { tools?: Tool[] } = {}) {
    for (const { name } of provided) unregisterTool(name);
    provided = [...tools];
    for (const tool of provided) registerTool(tool);
  }

  return Object.assign(context, {
    registerTool,
    unregisterTool,
    provideContext,
    clearContext: () => provideContext(),
  });
}

const { modelContext } = document;
if (modelContext?.registerTool && Object.isExtensible(modelContext) && !('modelContext' in navigator)) {
  Object.assign(navigator, {
    modelContext: 'unregisterTool' in modelContext ? modelContext : addOlderMethods(modelContext),
  });
}
