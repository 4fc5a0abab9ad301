import type { ChatCompletionFunctionTool } from 'openai/resources/chat/completions';
import type { FunctionDefinition, ModelCall } from '../../agent/provider.js';
import { Calls } from './call-assembler.js';
import type { CallDelta } from './chunk.js';
import { cutOff } from '../transport/retry.js';
import { mapSchema } from '../schema/index.js';

const LONGEST_DESCRIPTION = 1024;

/** Bedrock and LiteLLM refuse a history with calls unless some tool is on offer. */
const PLACEHOLDER = { name: 'no_tools', description: 'No tool is available now. Never call this.' };

/** A tool exactly as the model gets it. */
export function wireTool({
  name,
  description,
  parameters: schema,
}: FunctionDefinition): ChatCompletionFunctionTool {
  let { parameters } = mapSchema(schema);
  if (description.length > LONGEST_DESCRIPTION) {
    // Azure limits a function's description but not its schema's, so the rest goes there.
    const head = description.slice(0, LONGEST_DESCRIPTION).replace(/(\s\S{0,40}|[\ud800-\udbff])$/, '');
    const rest = [description.slice(head.length).trim(), parameters.description as string | undefined];
    parameters = { ...parameters, description: rest.filter(Boolean).join('\n') };
    description = head;
  }
  return { type: 'function', function: { name, description, parameters } };
}

const texts = new WeakMap<object, FunctionDefinition & { text: string }>();

function toolText(definition: FunctionDefinition): string {
  const key = mapSchema(definition.parameters);
  let known = texts.get(key);
  if (known?.name !== definition.name || known.description !== definition.description)
    texts.set(key, (known = { ...definition, text: JSON.stringify(wireTool(definition)) }));
  return known.text;
}

export type Functions = ReturnType<typeof functionsFor>;

/** All that one request needs for tools and calls. A chat without either never loads it. */
export function functionsFor(definitions: FunctionDefinition[]) {
  const schemas = new Map(definitions.map(({ name, parameters }) => [name, parameters]));
  const mappingOf = (call: ModelCall) => mapSchema(schemas.get(call.name));
  const replied = new Calls();
  /** The id that each call of the history goes by in this request. */
  const wireIds = new Map<string, string>();
  let count = 0;

  return {
    wireIds,

    /** Adds the tools to a body that is already JSON text, so that unchanged ones cost no encoding. */
    addTools: (body: string) =>
      `${body.slice(0, -1)},"tools":[${(definitions.length ? definitions : [PLACEHOLDER]).map(toolText).join()}]}`,

    /** A call of the history. Only one that this model made (`own`) keeps its id and opaque fields. */
    wireCall(call: ModelCall, own: boolean) {
      count++;
      // Another model's ids may be too long or hide a signature, and some models reuse theirs.
      const id = own && !wireIds.has(call.id) ? call.id : `c${String(count).padStart(8, '0')}`;
      wireIds.set(call.id, id);
      // A model can invent any name, and Mistral checks those in the history too.
      const name = call.name.replace(/[^\w-]|^(?=[\d-]|$)/g, '_').slice(0, 64);
      const called = { name, arguments: mappingOf(call).toWire(call.arguments) };
      return { id, type: 'function', function: called, ...(own && call.opaque) };
    },

    read: (fragments: CallDelta[]) => replied.read(fragments),

    /** The reply's calls, with the property keys of their tools' own schemas. */
    finish: (hasFinishReason: boolean) =>
      replied.finish().map((call) => {
        const { parameters, fromWire } = mappingOf(call);
        const text = call.arguments.trim();
        // A gateway may add `[DONE]` to a stream that broke off between the name and the arguments.
        if (!text && !hasFinishReason && Object.keys(parameters.properties!).length) throw cutOff();
        return { ...call, arguments: !text || text === 'null' ? '{}' : fromWire(call.arguments) };
      }),
  };
}
