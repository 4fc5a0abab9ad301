/** The text of a streamed reply, made as it is read. */
export interface TextSource {
  /** Gives `undefined` at the end. It never rejects. */
  read(): Promise<string | undefined>;
  /** The client has hung up. */
  cancel(): Promise<void>;
  /** Stops watching the request for a hang-up, so that it can be collected. */
  forgetRequest(): void;
}

const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  // These two keep compression middleware and nginx from holding chunks back.
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};

const encoder = new TextEncoder();
const sources = new WeakMap<ReadableStream, TextSource>();

export function streamResponse(source: TextSource): Response {
  let cancelled = false;
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const text = await source.read();
        if (cancelled) return;
        if (text === undefined) controller.close();
        else controller.enqueue(encoder.encode(text));
      },
      cancel() {
        cancelled = true;
        return source.cancel();
      },
    },
    { highWaterMark: 0 },
  );
  sources.set(body, source);
  return new Response(body, { headers: STREAM_HEADERS });
}

/** The source behind a `streamResponse`, for a server that can write text and so save the cost of a web stream. */
export const sourceOf = ({ body }: Response): TextSource | undefined =>
  body && !body.locked ? sources.get(body) : undefined;
