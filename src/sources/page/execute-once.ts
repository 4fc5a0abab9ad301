import type { JsonObject } from '../../agent/conversation.js';
import { messageOf } from '../../shared/values.js';
import { isOurPolyfill } from './dialect.js';

const takesObjects = new WeakSet<WebMCP.ModelContext>();

/** Calls a tool in the runtime's dialect. Resolves to `null` for a form that navigates. */
export async function executeOnce(
  context: WebMCP.ModelContext,
  handle: WebMCP.Tool,
  input: JsonObject,
  signal: AbortSignal,
): Promise<string | null> {
  try {
    // A copy, so that a tool that changes its input cannot change the record of what was approved.
    const result = await context.executeTool(handle, structuredClone(input), { signal });
    takesObjects.add(context);
    return result;
  } catch (error) {
    // A runtime that wants a string says this before the tool runs. No other error may be retried.
    const wantsString = messageOf(error).startsWith('Failed to parse input');
    if (!wantsString || takesObjects.has(context) || isOurPolyfill(context)) throw error;
    signal.throwIfAborted();
    return context.executeTool(handle, JSON.stringify(input) as unknown as object, { signal });
  }
}
