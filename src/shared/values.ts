export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** The value of JSON text, or `undefined` if it is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A short, stable name for a text. It tells texts apart, and is no defence against forgery. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Cuts a text to about `limit` characters and says so. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Half a surrogate pair is invalid JSON to some providers.
  const kept = text.slice(0, limit).replace(/[\ud800-\udbff]$/, '');
  return `${kept}\n[Shortened: the first ${kept.length} of ${text.length} characters.]`;
}

export const sleep = (duration = 0): Promise<void> => new Promise((resolve) => setTimeout(resolve, duration));

/** Settles as `promise` does, or rejects as soon as `signal` aborts. */
export const abortable = <T>(promise: Promise<T>, signal: AbortSignal) =>
  new Promise<T>((resolve, reject) => {
    promise.then(resolve, reject);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
  });

/** JSON with its keys in order, so that equal values give equal text. */
export const canonical = (value: Json | undefined) =>
  JSON.stringify(value, (_, part: Json) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
