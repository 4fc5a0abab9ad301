import type { Json, JsonObject } from '../../agent/conversation.js';
import type { Execution } from '../../agent/source.js';
import { parseObject, reportsFailure } from '../../shared/tool-failure.js';
import { isObject } from '../../shared/values.js';

const WRAPPER_KEYS = ['content', 'isError', 'structuredContent', '_meta'];
const PART_TYPES: Json[] = ['text', 'image', 'audio', 'resource', 'resource_link'];

function isWrapper(value: JsonObject): value is JsonObject & { content: JsonObject[] } {
  return (
    Array.isArray(value.content) &&
    value.content.every((part) => isObject(part) && PART_TYPES.includes(part.type ?? null)) &&
    Object.keys(value).every((key) => WRAPPER_KEYS.includes(key))
  );
}

function textOf(part: JsonObject): string {
  if (typeof part.text === 'string') return part.text;
  return part.data ? `[${part.type as string} left out]` : JSON.stringify(part);
}

/** A tool's result as it came, out of its MCP wrapper if it has one, and whether it reports a failure. */
export function readResult(raw: string): Execution {
  const value = parseObject(raw);
  if (!value || !isWrapper(value)) {
    const text = raw === 'undefined' || raw === '' ? 'The tool returned nothing.' : raw;
    return { type: 'result', text, failed: reportsFailure(value) };
  }
  const parts = value.content.map(textOf);
  const structured = value.structuredContent && JSON.stringify(value.structuredContent);
  // MCP asks tools to repeat structured content as text, and many do.
  if (structured && !parts.some((part) => JSON.stringify(parseObject(part)) === structured))
    parts.push(structured as string);
  const text = parts.join('\n');
  const payload = parseObject(text);
  if (value.isError && !reportsFailure(payload)) {
    // Without the wrapper, nothing else would tell the model that this is an error.
    const error = payload ? { ...payload, isError: true } : { error: text || 'The tool reported an error.' };
    return { type: 'result', text: JSON.stringify(error), failed: true };
  }
  return { type: 'result', text: text || 'The tool returned nothing.', failed: reportsFailure(payload) };
}
