// Anthropic's Messages API. This folder, and the SDK with it, loads with the first request that needs it.
import { APIConnectionError, BaseAnthropic } from '@anthropic-ai/sdk';
import type { ChatRequest } from '../../chat-request.js';
import type { Settings } from '../../settings.js';
import { poster, sdkOptions } from '../client.js';
import { ChunkReader } from '../chunk-reader.js';
import type { RequestRules } from '../presets.js';
import type { Transport } from '../transport.js';
import { messagesBody } from './body.js';
import { messagesChunks } from './chunks.js';

export function createMessagesSender(settings: Settings, transport: Transport) {
  const client = new BaseAnthropic({
    ...sdkOptions(settings, transport, ['anthropic-version']),
    // The relay has its own limit on silence, and its own spans.
    streamIdleTimeout: null,
    openTelemetry: false,
  });
  const post = poster(client, { APIConnectionError });

  return (request: ChatRequest, rules: RequestRules, signal: AbortSignal) => {
    const { body, prefix } = messagesBody(request, settings, rules);
    // Not awaited, which would keep `body` in memory.
    return post('/messages', body, signal).then(
      (reader) => new ChunkReader(reader, messagesChunks(settings.model, prefix)),
    );
  };
}
