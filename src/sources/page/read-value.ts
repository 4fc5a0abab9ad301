import type { Execution } from '../../agent/source.js';
import { readResult } from './result.js';

const describeBlob = ({ type, size }: Blob) => ({ fileType: type, bytes: size });

/** What JSON would refuse, or write as `{}`. */
function toJson(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Error) return value.message;
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Blob) return describeBlob(value);
  return value instanceof Response ? { ok: value.ok, status: value.status } : value;
}

/** The result of a tool that returned this value. */
export async function readValue(value: unknown): Promise<Execution> {
  if (value instanceof Error) return { type: 'threw', message: value.message };
  if (value instanceof Response && value.status >= 400)
    return { type: 'threw', message: `HTTP ${value.status}` };
  try {
    const hasText =
      value instanceof Response && /json|text\/plain/.test(value.headers.get('content-type') ?? '');
    const content = hasText && !value.bodyUsed ? await value.clone().text() : value;
    return readResult(
      typeof content === 'string' ? content.toWellFormed() : String(JSON.stringify(content, toJson)),
    );
  } catch {
    return readResult('The tool ran, but its result cannot be written as JSON.');
  }
}
