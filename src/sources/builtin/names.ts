export const BUILTIN_NAMES = ['read', 'navigate', 'forms', 'ask'] as const;
export type BuiltinName = (typeof BUILTIN_NAMES)[number];
