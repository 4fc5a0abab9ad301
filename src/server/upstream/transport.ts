/** The part of a web stream's reader that the relay uses. */
export interface BodyReader {
  read(): Promise<{ done?: boolean; value?: Uint8Array }>;
  cancel(): Promise<void>;
}

export interface Outgoing {
  headers: Headers;
  body: string;
  signal: AbortSignal;
}

/** Posts, as `fetch` would. It rejects only if there is no answer at all. */
export type Transport = (
  url: string,
  request: Outgoing,
) => Promise<{ status: number; headers: Headers; reader: BodyReader }>;

export const fetchTransport =
  (customFetch?: typeof fetch): Transport =>
  async (url, request) => {
    const { status, headers, body } = await (customFetch ?? fetch)(url, { method: 'POST', ...request });
    return { status, headers, reader: (body ?? new Blob().stream()).getReader() };
  };
