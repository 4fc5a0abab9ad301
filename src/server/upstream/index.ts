import type { ChatRequest } from '../chat-request.js';
import type { Settings } from '../settings.js';
import { chatBody } from './chat-body.js';
import { chatChunks } from './chat-chunks.js';
import type { Chunk } from './chunk.js';
import { createOpenAiClient } from './client.js';
import { UpstreamError } from './error.js';
import { upstreamEvents } from './events.js';
import { withInstructions } from './instructions.js';
import type { createMessagesSender } from './messages/index.js';
import type { RequestRules } from './presets.js';
import { remedyFor } from './refusals.js';
import { responsesBody } from './responses-body.js';
import { responsesChunks } from './responses-chunks.js';

/** The Messages API requires a cap. A model with a lower maximum names it in its refusal. */
const LARGEST_OUTPUT_CAP = 128_000;

export type Upstream = (request: ChatRequest, signal: AbortSignal) => AsyncGenerator<Chunk>;

/** Gives a function that yields the provider's reply as Chat Completions chunks, whichever API it speaks. */
export function createUpstream(settings: Settings): Upstream {
  const post = createOpenAiClient(settings);
  let sendMessages: ReturnType<typeof createMessagesSender> | undefined;
  const { maxOutputTokens } = settings.limits;
  const needsCap = settings.rules.api === 'messages' && maxOutputTokens === Infinity;
  /** The preset's rules, with what earlier refusals have shown about this provider. */
  let known: RequestRules = {
    ...settings.rules,
    maxOutputTokens: needsCap ? LARGEST_OUTPUT_CAP : maxOutputTokens,
  };

  async function send(request: ChatRequest, rules: RequestRules, signal: AbortSignal) {
    if (rules.api === 'messages') {
      sendMessages ??= (await import('./messages/index.js')).createMessagesSender(settings);
      return sendMessages(request, rules, signal);
    }
    const events = async (path: string, body: object) => upstreamEvents(await post(path, body, signal));
    return rules.api === 'responses'
      ? responsesChunks(await events('/responses', responsesBody(request, settings, rules)), settings.model)
      : chatChunks(await events('/chat/completions', chatBody(request, settings, rules)));
  }

  /** Sends again after a refusal that has a remedy. Each remedy removes its own cause, so the loop ends. */
  async function sendUntilAccepted(request: ChatRequest, signal: AbortSignal) {
    let rules = known;
    let learned: Partial<RequestRules> = {};
    for (;;) {
      try {
        const chunks = await send(request, rules, signal);
        known = { ...known, ...learned };
        return chunks;
      } catch (error) {
        const remedy =
          error instanceof UpstreamError && remedyFor(error.failure, request, rules, settings.api);
        if (!remedy) throw error;
        request = { ...request, messages: remedy.messages ?? request.messages };
        rules = { ...rules, ...remedy.once, ...remedy.always };
        learned = { ...learned, ...remedy.always };
      }
    }
  }

  return async function* (request, signal) {
    const messages = withInstructions(request.messages, request.instructions, known);
    yield* await sendUntilAccepted({ ...request, messages }, signal);
  };
}
