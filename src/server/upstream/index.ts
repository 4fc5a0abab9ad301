import type { ChatRequest } from '../chat-request.js';
import type { Settings } from '../settings.js';
import { chatBody } from './chat-body.js';
import { chatChunks } from './chat-chunks.js';
import { createOpenAiClient } from './client.js';
import { UpstreamError } from './error.js';
import { ChunkReader } from './chunk-reader.js';
import { withInstructions } from './instructions.js';
import type { createMessagesSender } from './messages/index.js';
import type { RequestRules } from './presets.js';
import { remedyFor } from './refusals.js';
import { responsesBody } from './responses-body.js';
import { responsesChunks } from './responses-chunks.js';
import type { Transport } from './transport.js';

/** The Messages API requires a cap. A model with a lower maximum names it in its refusal. */
const LARGEST_OUTPUT_CAP = 128_000;

/** Resolves once the provider has accepted the request, which is not kept after that. */
export type Upstream = (request: ChatRequest, signal: AbortSignal) => Promise<ChunkReader>;

/** Gives a function that reads the provider's reply as Chat Completions chunks, whichever API it speaks. */
export function createUpstream(settings: Settings, transport: Transport): Upstream {
  const post = createOpenAiClient(settings, transport);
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
      sendMessages ??= (await import('./messages/index.js')).createMessagesSender(settings, transport);
      return sendMessages(request, rules, signal);
    }
    const [path, body, translate] =
      rules.api === 'responses'
        ? (['/responses', responsesBody, responsesChunks(settings.model)] as const)
        : (['/chat/completions', chatBody, chatChunks()] as const);
    return new ChunkReader(await post(path, body(request, settings, rules), signal), translate);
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

  return async (request, signal) => {
    const messages = withInstructions(request.messages, request.instructions, known);
    return sendUntilAccepted({ ...request, messages }, signal);
  };
}
