import type { Rules } from './presets.js';

/** Numbers the ids that a provider would refuse in order, so that a growing history keeps its prefix. */
export function callIdMapper({ callId }: Rules): (id: string) => string {
  const replaced = new Map<string, string>();
  return (id) => {
    if (!callId || callId.test(id)) return id;
    if (!replaced.has(id)) replaced.set(id, `relay${replaced.size.toString(36).padStart(4, '0')}`);
    return replaced.get(id)!;
  };
}
