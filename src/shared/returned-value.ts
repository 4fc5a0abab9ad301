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

/** What a tool returned, as text. An `Error` or a failed `Response` counts as thrown. */
export async function writeReturned(value: unknown): Promise<string | Error> {
  if (value instanceof Error) return value;
  if (value instanceof Response && value.status >= 400) return new Error(`HTTP ${value.status}`);
  try {
    const hasText =
      value instanceof Response && /json|text\/plain/.test(value.headers.get('content-type') ?? '');
    const content = hasText && !value.bodyUsed ? await value.clone().text() : value;
    return typeof content === 'string' ? content.toWellFormed() : String(JSON.stringify(content, toJson));
  } catch {
    return 'The tool ran, but its result cannot be written as JSON.';
  }
}
