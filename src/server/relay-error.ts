/** A failure that the client is told about, in the shape of an OpenAI error. */
export class RelayError extends Error {
  override readonly name = 'RelayError';

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    /** In seconds. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }

  /** The status is in the body too, for a failure that comes after a stream has begun. */
  toJSON() {
    const { message, code, status } = this;
    const type = status >= 500 ? 'server_error' : status === 429 ? code : 'invalid_request_error';
    return { error: { message, type, code, status } };
  }

  toResponse(): Response {
    const headers = new Headers({ 'cache-control': 'no-store' });
    if (this.retryAfter !== undefined)
      headers.set('retry-after', `${Math.max(1, Math.ceil(this.retryAfter))}`);
    if (this.status === 405) headers.set('allow', 'POST, OPTIONS');
    return Response.json(this, { status: this.status, headers });
  }
}

export const malformed = (problem: string) => new RelayError(400, 'invalid_request', problem);

/** An error's message with those of its causes, for the owner's log. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const text = error.message || (error as { code?: string }).code || error.name;
  return error.cause instanceof Error ? `${text} (${describeError(error.cause)})` : text;
}
