import * as z from 'zod';
import { LimitError, tooLong } from './limits/limit-error.js';
import type { Limits } from './options.js';
import { malformed, RelayError } from './relay-error.js';
import { toDelay, within } from './within.js';

/** The time and memory that JSON takes depend on these far more than on its bytes. */
const MAX_VALUES = 100_000;
const MAX_DEPTH = 256;
/** About what the smallest object takes once it is parsed. */
const BYTES_PER_VALUE = 64;
/** Each piece of an upload costs time, however small it is. A network's are about a kilobyte or more. */
const MAX_SMALL_PIECES = 5000;
const SMALL_PIECE_BYTES = 1000;

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, OPEN_OBJECT, CLOSE_ARRAY, CLOSE_OBJECT] =
  new TextEncoder().encode('"\\,[{]}');

/** Reads a request's JSON in bounded time and memory. `holdBytes` hears of the memory before it is taken, and may throw. */
export async function readJson(
  request: Request,
  limits: Limits,
  holdBytes: (bytes: number) => void,
): Promise<unknown> {
  const bytes = await readBytes(request, limits, holdBytes);
  holdBytes(countValues(bytes) * BYTES_PER_VALUE);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw malformed('The body is not valid JSON.');
  }
}

/** Checks a request's JSON, and names the first fault. */
export function parseBody<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw malformed(`${z.core.toDotPath(path) || 'body'}: ${message}.`);
}

async function readBytes(
  { headers, body }: Request,
  { maxBodyBytes, maxUploadSeconds }: Limits,
  holdBytes: (bytes: number) => void,
): Promise<Uint8Array> {
  const tooLarge = () =>
    new LimitError('maxBodyBytes', 413, 'request_too_large', `The request is over ${maxBodyBytes} bytes.`);
  if (Number(headers.get('content-length')) > maxBodyBytes) throw tooLarge();
  if (!body) return new Uint8Array();
  const reader = body.getReader();

  async function readAll() {
    const pieces: Uint8Array[] = [];
    let size = 0;
    let smallPieces = 0;
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      const { length } = step.value;
      size += length;
      if (size > maxBodyBytes) throw tooLarge();
      if (length < SMALL_PIECE_BYTES && ++smallPieces > MAX_SMALL_PIECES)
        throw malformed('The body comes in too many small pieces.');
      holdBytes(length);
      pieces.push(step.value);
    }
    return join(pieces, size);
  }

  try {
    const bytes = await within(toDelay(maxUploadSeconds), readAll());
    if (bytes) return bytes;
    const problem = `The request took over ${maxUploadSeconds} seconds to arrive.`;
    throw new LimitError('maxUploadSeconds', 408, 'request_timeout', problem);
  } catch (error) {
    reader.cancel().catch(() => {});
    throw error instanceof RelayError ? error : malformed('The body was cut off.');
  }
}

function join(pieces: Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** Counts the values in JSON without building them, and throws as soon as they are too many or too deep. */
export function countValues(json: Uint8Array): number {
  let values = 0;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > MAX_DEPTH) throw malformed('The body is nested too deeply.');
      if (++values > MAX_VALUES) throw tooLong('maxInputCharacters', `${MAX_VALUES} JSON values`);
    }
  }
  return values;
}
