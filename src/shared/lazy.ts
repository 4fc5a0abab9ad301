/** Loads a module on first use. Even a loaded `import()` costs a task, and a failed one is tried again. */
export function lazy<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loaded: Module | undefined;
  return async () => (loaded ??= await load());
}
