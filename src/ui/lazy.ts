type Loader = () => Promise<unknown>;

const loaded = new Map<Loader, unknown>();

/** Lets a synchronous view use lazy modules. A failed one is not asked for again until `retry`. */
export function createLazy(settled: () => void) {
  const pending = new Set<Loader>();
  const failed = new Set<Loader>();
  let timer: ReturnType<typeof setTimeout>;
  return {
    need<Module>(this: void, load: () => Promise<Module>): Module | undefined {
      if (!loaded.has(load) && !pending.has(load) && !failed.has(load)) {
        pending.add(load);
        void load()
          .then(
            (module) => loaded.set(load, module),
            () => failed.add(load),
          )
          .then(() => {
            pending.delete(load);
            // Running a module and drawing with it would together make a long task.
            clearTimeout(timer);
            timer = setTimeout(settled);
          });
      }
      return loaded.get(load) as Module | undefined;
    },
    hasFailed: () => failed.size > 0,
    retry: () => failed.clear(),
  };
}
