import * as z from 'zod';
import { isObject } from '../shared/values.js';
import { tooLong } from './limits/limit-error.js';
import type { Limits } from './options.js';
import { parseBody } from './request-body.js';

const MAX_MESSAGES = 10_000;
const MAX_TOOLS = 128;
const MAX_ITEMS = 256;
/** Providers bill an image by its pixels, which the relay does not decode. */
const TOKENS_PER_IMAGE = 1500;
const BYTES_PER_TOKEN = 4;

/** Stops at the first bad item, where `z.array` would describe every one. */
const list = <T extends z.ZodType>(item: T, max = MAX_ITEMS) =>
  z
    .array(z.unknown())
    .max(max)
    .transform((items, context) => {
      const parsed: z.output<T>[] = [];
      for (const [index, input] of items.entries()) {
        const { data, error } = item.safeParse(input);
        if (error) {
          const { path, message } = error.issues[0]!;
          // With `continue`, a union around the list reports this issue and not "Invalid input".
          context.issues.push({ code: 'custom', input, path: [index, ...path], message, continue: true });
          break;
        }
        parsed.push(data);
      }
      return parsed;
    });
const object = z.custom<Record<string, unknown>>(isObject, 'Expected an object');
const textPart = z.object({ type: z.literal('text'), text: z.string() });
const imagePart = z.object({
  type: z.literal('image_url'),
  // Any other URL would have the provider, perhaps a server on the owner's network, fetch it.
  image_url: z.object({ url: z.string().regex(/^data:image\//, 'An image must be a data: URL') }),
});
const text = z.union([
  z.string(),
  list(textPart).transform((parts) => parts.map((part) => part.text).join('\n')),
]);

const call = z.object({
  id: z.string().min(1),
  type: z.literal('function').default('function'),
  function: z.object({ name: z.string(), arguments: z.string() }),
  extra_content: object.nullish(),
});

const message = z.discriminatedUnion('role', [
  z.object({ role: z.literal(['system', 'developer']), content: text }),
  z.object({
    role: z.literal('user'),
    content: z.union([z.string(), list(z.discriminatedUnion('type', [textPart, imagePart]))]),
  }),
  z.object({
    role: z.literal('assistant'),
    content: text.nullish(),
    tool_calls: list(call).nullish(),
    reasoning: z.string().nullish(),
    reasoning_content: z.string().nullish(),
    reasoning_details: list(object, MAX_MESSAGES).nullish(),
    extra_content: object.nullish(),
  }),
  z.object({ role: z.literal('tool'), tool_call_id: z.string().min(1), content: text }),
]);

const tool = z.object({
  type: z.literal('function'),
  function: z.object({
    name: z.string().min(1),
    description: z.string().optional(),
    parameters: object.optional(),
  }),
});

/** Everything that a client may send to the provider. Other fields are dropped. */
const schema = z.object({
  messages: list(message, MAX_MESSAGES).refine(
    (messages) => messages.some(({ role }) => role === 'user'),
    'There must be a user message',
  ),
  tools: list(tool, MAX_TOOLS).nullish(),
  stream: z.literal(true, 'Replies are always streamed, so this must be true'),
});

export type Message = z.infer<typeof message>;
export type AssistantMessage = Extract<Message, { role: 'assistant' }>;
export type Tool = z.infer<typeof tool>;

export interface ChatRequest {
  messages: Message[];
  tools: Tool[];
  /** A guess, which stands until the provider gives a count. */
  inputTokens: number;
  /** The owner's, for this user. */
  instructions?: string | undefined;
}

export function parseChatRequest(body: unknown, limits: Limits): ChatRequest {
  const data = parseBody(schema, body);
  const { messages } = data;
  const tools = data.tools ?? [];
  const images = new Set<unknown>(
    messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .filter((part) => part.type === 'image_url'),
  );
  const prompt = JSON.stringify([messages, tools], (_, part: unknown) => (images.has(part) ? null : part));
  const imageTokens = images.size * TOKENS_PER_IMAGE;
  // Images count too, or one request of many tiny ones could reserve a whole day's budget.
  if (prompt.length + imageTokens * BYTES_PER_TOKEN > limits.maxInputCharacters)
    throw tooLong('maxInputCharacters', `${limits.maxInputCharacters} characters`);
  return { messages, tools, inputTokens: Math.ceil(estimateTokens(prompt)) + imageTokens };
}

/** By bytes, since a character outside ASCII takes more of a token than one inside. */
export function estimateTokens(text: string): number {
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    // In UTF-8, each half of a surrogate pair accounts for two bytes.
    if (unit >= 0x80) bytes += unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 1 : 2;
  }
  return bytes / BYTES_PER_TOKEN;
}
