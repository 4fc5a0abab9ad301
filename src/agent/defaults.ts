/** Apart from `settings.ts`, because the element loads these up front. */
export const DEFAULTS = { maxSteps: 20, toolTimeout: 60_000, contextBudget: 240_000 } as const;
