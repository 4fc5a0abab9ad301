import type { Json, JsonObject } from '../../agent/conversation.js';
import { LIMITS } from '../../agent/limits.js';
import type { Tool } from '../../agent/tool.js';
import { digest, isObject, messageOf } from '../../shared/values.js';
import { dropsHints, schemaText, windowOf } from './dialect.js';
import { ancestry, documentOf, frameId, queryDeep } from './frames.js';

export interface Entry {
  tool: Tool;
  handle: WebMCP.Tool;
  form?: HTMLFormElement;
  /** All that `tool` was made from, to tell whether it can be kept. */
  source: string;
}

export interface Listing {
  /** By tool key. */
  entries: Map<string, Entry>;
  leftOut: { name: string; reason: string }[];
  /** Ours, and those of the pages around us that expose tools to us. */
  homeOrigins: string[];
}

const isDeeperThan = (value: Json, levels: number): boolean =>
  typeof value === 'object' &&
  !!value &&
  (levels === 0 || Object.values(value).some((part) => isDeeperThan(part, levels - 1)));

/** Some runtimes also pass on MCP's `destructiveHint`. */
export function readAnnotations(
  annotations?: (WebMCP.ToolAnnotations & { destructiveHint?: boolean }) | null,
) {
  const consequential = !!(annotations?.consequentialHint || annotations?.destructiveHint);
  return {
    readOnly: !!annotations?.readOnlyHint && !consequential,
    consequential,
    untrusted: !!annotations?.untrustedContentHint,
    debugging: !!annotations?.debugging,
  };
}

export const toolKey = (toolOrigin: string, view: Window, name: string): string =>
  `${toolOrigin}${frameId(view)} ${name}`;

export function parseSchema(text: string): JsonObject | undefined {
  if (!text) return undefined;
  if (text.length > LIMITS.schemaSize) throw new Error(`it is over ${LIMITS.schemaSize} characters`);
  const schema = JSON.parse(text) as Json;
  if (isDeeperThan(schema, LIMITS.schemaDepth))
    throw new Error(`it is over ${LIMITS.schemaDepth} levels deep`);
  return isObject(schema) ? schema : undefined;
}

/** Turns a runtime's handles into tools. A tool that has not changed since `previous` is the same object. */
export function describeTools(
  context: WebMCP.ModelContext,
  handles: WebMCP.Tool[],
  previous: Listing,
): Listing {
  const around = ancestry();
  const embedders = handles
    .filter((handle) => around.includes(windowOf(handle)))
    .map((handle) => handle.origin);
  const listing: Listing = {
    entries: new Map(),
    leftOut: [],
    homeOrigins: [...new Set([...embedders, origin])],
  };
  const forms = new Map<Window, HTMLFormElement[]>();
  const findForm = (view: Window, name: string) => {
    if (!forms.has(view)) forms.set(view, queryDeep<HTMLFormElement>(documentOf(view), 'form[toolname]'));
    return forms.get(view)!.find((form) => form.getAttribute('toolname') === name);
  };

  for (const handle of handles) {
    const { name, title, description, annotations, origin: toolOrigin } = handle;
    const view = windowOf(handle);
    const key = toolKey(toolOrigin, view, name);
    const known = previous.entries.get(key);
    // Looking for a form reads every element, so it is done once for a tool. A form has no annotations.
    const isFound = known?.tool.description === description && known.form?.isConnected !== false;
    const form = isFound ? known.form : annotations ? undefined : findForm(view, name);
    const hints = {
      ...readAnnotations(annotations),
      hintsDropped: dropsHints(context, handle),
      foreign: !listing.homeOrigins.includes(toolOrigin),
      framed: !around.includes(view),
      form: form && (form.hasAttribute('toolautosubmit') ? ('auto' as const) : ('manual' as const)),
    };
    try {
      const [input, output] = [schemaText(handle.inputSchema), schemaText(handle.outputSchema)];
      const source = [title, description, input, output, ...Object.values(hints)].join('\0');
      const tool: Tool =
        known?.source === source
          ? known.tool
          : {
              key,
              version: digest(source),
              name,
              title: title || undefined,
              description,
              origin: toolOrigin,
              inputSchema: parseSchema(input),
              outputSchema: parseSchema(output.length > LIMITS.schemaSize ? '' : output),
              ...hints,
            };
      listing.entries.set(key, { tool, handle, form, source });
    } catch (error) {
      listing.leftOut.push({ name, reason: `its schema cannot be used: ${messageOf(error)}` });
    }
  }
  return listing;
}
