import * as z from 'zod';
import type { PageEvent } from '../shared/analytics.js';
import { malformed } from './relay-error.js';

const name = z.string().max(256);
const schema = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('tool-failure'), tool: name, code: z.optional(name) }),
    z.object({ type: z.literal('rating'), messageId: name, feedback: z.optional(z.enum(['up', 'down'])) }),
  ]),
);
const MAX_EVENTS = 128;

/** Anyone can post these, so only short, known fields reach the owner's hook. */
export function parsePageEvents(body: unknown): PageEvent[] {
  const parsed = Array.isArray(body) && body.length <= MAX_EVENTS && schema.safeParse(body);
  if (!parsed || !parsed.success) throw malformed(`The body must be a list of up to ${MAX_EVENTS} events.`);
  return parsed.data;
}
