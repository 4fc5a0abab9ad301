/** `analytics`: names the conversation in each request to the relay, and reports failed calls and ratings there. */
import type { AgentEvent } from '../agent/events.js';
import { readHeaders } from '../providers/transport/endpoint.js';
import { CONVERSATION_HEADER } from '../shared/analytics.js';
import { lazy } from '../shared/lazy.js';
import { messageOf } from '../shared/values.js';
import { warnOnce } from '../shared/warn.js';
import type { AgentConfig } from './agent-config.js';

const load = lazy(() => import('./report-events.js'));

export function withConversationId<Config extends AgentConfig>(config: Config, id: () => string): Config {
  if (!config.analytics) return config;
  async function headers() {
    const all = await readHeaders(config.headers);
    all.set(CONVERSATION_HEADER, id());
    return all;
  }
  return { ...config, headers };
}

/** It never rejects: the chat must not depend on its analytics. */
export async function reportEvents(events: readonly AgentEvent[], config: () => AgentConfig): Promise<void> {
  const current = events.length ? config() : undefined;
  if (!current?.analytics) return;
  await load()
    .then(({ postEvents }) => postEvents(events, current))
    .catch((error: unknown) => warnOnce(`analytics could not report an event: ${messageOf(error)}`));
}
