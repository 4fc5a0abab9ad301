import type { ChatCompletionFunctionTool } from 'openai/resources/chat/completions';
import type { FunctionDefinition, ModelCall } from '../../agent/provider.js';
import { mapSchema } from '../schema/index.js';

/** Some Azure deployments refuse a longer description of a function, though not of its schema. */
const SHORT_DESCRIPTION = 1024;

/** Bedrock and LiteLLM refuse a history with calls unless some tool is on offer. */
const PLACEHOLDER = { name: 'no_tools', description: 'No tool is available now. Never call this.' };

/** A tool exactly as the model gets it. `keepShort` is for an endpoint that has refused a long description. */
export function wireTool(definition: FunctionDefinition, keepShort = false): ChatCompletionFunctionTool {
  // Ollama drops a schema's root description, so that joins the function's.
  const { description: notes, ...parameters } = mapSchema(definition.parameters).parameters;
  let description = [definition.description, notes as string | undefined].filter(Boolean).join('\n');
  if (keepShort && description.length > SHORT_DESCRIPTION) {
    const head = description.slice(0, SHORT_DESCRIPTION).replace(/(\s\S{0,40}|[\ud800-\udbff])$/, '');
    parameters.description = description.slice(head.length).trim();
    description = head;
  }
  return { type: 'function', function: { name: definition.name, description, parameters } };
}

const encoded = new WeakMap<object, FunctionDefinition & { keepShort: boolean; text: string }>();

function toolText(definition: FunctionDefinition, keepShort: boolean): string {
  const key = mapSchema(definition.parameters);
  let known = encoded.get(key);
  if (
    known?.name !== definition.name ||
    known.description !== definition.description ||
    known.keepShort !== keepShort
  )
    encoded.set(
      key,
      (known = { ...definition, keepShort, text: JSON.stringify(wireTool(definition, keepShort)) }),
    );
  return known.text;
}

export type Functions = ReturnType<typeof functionsFor>;

/** Writes one request's tools, and the calls in its history. */
export function functionsFor(definitions: FunctionDefinition[], keepShort: boolean) {
  const schemas = new Map(definitions.map(({ name, parameters }) => [name, parameters]));
  const mappingOf = (call: ModelCall) => mapSchema(schemas.get(call.name));
  /** The id that each call of the history goes by in this request. */
  const wireIds = new Map<string, string>();
  let count = 0;

  return {
    wireIds,

    hasLongDescription: () =>
      definitions.some((tool) => wireTool(tool).function.description!.length > SHORT_DESCRIPTION),

    /** Adds the tools to a body that is already JSON text, so that unchanged ones cost no encoding. */
    addTools: (body: string) =>
      `${body.slice(0, -1)},"tools":[${(definitions.length ? definitions : [PLACEHOLDER]).map((tool) => toolText(tool, keepShort)).join()}]}`,

    /** A call of the history. Only one that this model made (`isOwn`) keeps its id and opaque fields. */
    wireCall(call: ModelCall, isOwn: boolean) {
      count++;
      // Another model's ids may be too long or hide a signature, and some models reuse theirs.
      const id = isOwn && !wireIds.has(call.id) ? call.id : `c${String(count).padStart(8, '0')}`;
      wireIds.set(call.id, id);
      // A model can invent any name, and Mistral checks those in the history too.
      const name = call.name.replace(/[^\w-]|^(?=[\d-]|$)/g, '_').slice(0, 64);
      const called = { name, arguments: mappingOf(call).toWire(call.arguments) };
      return { id, type: 'function', function: called, ...(isOwn && call.opaque) };
    },
  };
}
