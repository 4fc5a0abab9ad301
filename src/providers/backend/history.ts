import { callsOf, isSettled, type AssistantMessage, type ToolCall } from '../../agent/conversation.js';
import type { ContentPart, ModelRequest, Thread } from '../../agent/provider.js';
import { isObject, parseJson } from '../../shared/values.js';
import { mapSchema } from '../schema/index.js';

type Entry = Thread['entries'][number];

export interface PastCall {
  call: ToolCall;
  /** JSON text of an object. */
  arguments: string;
  /** Empty for a call that the visitor has just allowed. */
  result: string;
}

export const wireTools = ({ tools }: ModelRequest) =>
  tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters: mapSchema(parameters).parameters,
  }));

export const systemText = ({ messages }: ModelRequest) => messages[0]!.content as string;

/** For the visitor's message, or a person's at the site, which the model gets in the same role. */
export const userContent = ({ forModel }: Entry): string | ContentPart[] => forModel[0]!.content;

/** Holds the blocks that came while a call of their message was open. */
export const laterKey = (protocol: string) => `${protocol}Later`;

/** A message's blocks, unless it did not arrive whole or came from elsewhere. */
export function blocksOf<Block>({ opaque }: AssistantMessage, protocol: string): Block[] | undefined {
  if (!opaque?.[protocol]) return undefined;
  return [opaque[protocol], opaque[laterKey(protocol)] ?? []].flat() as Block[];
}

/** A message's calls. The backend's own go back unchanged, and the page's as any model would see them. */
export function pastCalls({ message, forModel }: Entry, { tools }: ModelRequest): PastCall[] {
  const results = forModel.filter((seen) => seen.role === 'tool');
  return callsOf(message).map((call) => {
    const seen = isSettled(call) ? results.shift()!.content : '';
    const written = isObject(parseJson(call.arguments)) ? call.arguments : '{}';
    if (call.tool?.backend) return { call, arguments: written, result: isSettled(call) ? call.result : '' };
    const schema = tools.find(({ name }) => name === call.name)?.parameters;
    return { call, arguments: mapSchema(schema).toWire(written), result: seen };
  });
}
