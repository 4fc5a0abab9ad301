/** The parts of a Chat Completions chunk that the relay reads. A provider may omit any, and add others. */
export interface Chunk {
  choices?: ({
    index?: number;
    delta?: object;
    message?: object;
    finish_reason?: string | null;
    error?: unknown;
  } | null)[];
  usage?: ChunkUsage | null;
  x_groq?: { usage?: ChunkUsage; error?: unknown };
  error?: unknown;
  [field: string]: unknown;
}

export interface ChunkUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  /** Where gateways pass on Anthropic's own count of cache writes. */
  cache_creation_input_tokens?: number;
  cost?: number;
}

/** Starts the `format` of the `reasoning_details` that the browser keeps for the relay itself. */
export const OWN_FORMAT_PREFIX = 'webmcp-chat-';

/** Gives a function that makes the chunks of one reply, for an API that has other events. */
export function chunkMaker(model: string) {
  const head = {
    id: `chatcmpl-${crypto.randomUUID()}`,
    object: 'chat.completion.chunk',
    created: Math.floor(Date.now() / 1000),
    model,
  };
  return (delta: object, finish_reason: string | null = null): Chunk => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason }],
  });
}

const WRITTEN = new Set([
  'content',
  'text',
  'refusal',
  'reasoning',
  'reasoning_content',
  'name',
  'arguments',
]);

/** All that the model wrote in a delta: text, reasoning and calls. */
export function writtenText(value: unknown, field = ''): string {
  if (typeof value === 'string') return WRITTEN.has(field) ? value : '';
  if (!value || typeof value !== 'object') return '';
  let text = '';
  for (const name in value) text += writtenText(value[name as keyof object], name);
  return text;
}
