// Anthropic's Messages API. This folder, and the SDK with it, loads with the first request that needs it.
import { APIConnectionError, BaseAnthropic } from '@anthropic-ai/sdk';
import type { ChatRequest } from '../../chat-request.js';
import type { Settings } from '../../settings.js';
import { poster, sdkOptions } from '../client.js';
import { upstreamEvents } from '../events.js';
import type { RequestRules } from '../presets.js';
import { messagesBody } from './body.js';
import { messagesChunks } from './chunks.js';

export function createMessagesSender(settings: Settings) {
  const client = new BaseAnthropic({
    ...sdkOptions(settings, ['anthropic-version']),
    // The relay has its own limit on silence, and its own spans.
    streamIdleTimeout: null,
    openTelemetry: false,
  });
  const post = poster(client, { APIConnectionError });

  return (request: ChatRequest, rules: RequestRules, signal: AbortSignal) => {
    const { body, prefix } = messagesBody(request, settings, rules);
    // Not awaited, which would keep `body` in memory.
    return post('/messages', body, signal).then((response) =>
      messagesChunks(upstreamEvents(response), settings.model, prefix),
    );
  };
}
