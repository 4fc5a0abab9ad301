import type { FunctionDefinition, ModelCall, ModelEvent } from '../../agent/provider.js';
import { mapSchema } from '../schema/index.js';
import { cutOff } from '../transport/retry.js';
import type { Reader } from '../transport/stream.js';
import { CallAssembler } from './call-assembler.js';
import type { Replay } from './history.js';
import { replyReader } from './reply-reader.js';

/** A call as the model wrote it, with the property keys of its tool's own schema. */
function fromWire(call: ModelCall, tools: FunctionDefinition[], hasFinishReason: boolean): ModelCall {
  const mapping = mapSchema(tools.find(({ name }) => name === call.name)?.parameters);
  const text = call.arguments.trim();
  // A gateway may add `[DONE]` to a stream that broke off between the name and the arguments.
  if (!text && !hasFinishReason && Object.keys(mapping.parameters.properties!).length) throw cutOff();
  return { ...call, arguments: !text || text === 'null' ? '{}' : mapping.fromWire(call.arguments) };
}

/** Reads one response: its text as it comes, and at the end its calls and what later requests must replay. */
export function responseReader(
  tools: FunctionDefinition[],
  place: string,
  replayFor: (reply: Pick<Replay, 'model' | 'fields'>, hasCalls: boolean) => Replay | undefined,
): Reader {
  const reply = replyReader();
  const assembler = new CallAssembler();
  let isText = false;

  return {
    state: () => (reply.ended ? 'ended' : isText ? 'text' : 'other'),
    read(text, isLast) {
      const events = reply.read(text, isLast);
      isText = events.length > 0 && !reply.fragments.length && !reply.finished;
      return reply.fragments.length ? [...events, ...assembler.read(reply.fragments.splice(0))] : events;
    },
    async finish() {
      const { ending } = reply;
      const isComplete = ending.whole && !ending.finish;
      const calls = isComplete ? assembler.finish().map((call) => fromWire(call, tools, reply.finished)) : [];
      if (!isComplete || !(reply.hasText || calls.length))
        throw (await import('../transport/failure.js')).failedReply(ending, place);
      const events = calls.map((call): ModelEvent => ({ type: 'call', call }));
      const opaque = replayFor(reply, calls.length > 0);
      return opaque ? [...events, { type: 'opaque', opaque }] : events;
    },
  };
}
