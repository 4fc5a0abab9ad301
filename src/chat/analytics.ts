/** `analytics`: names the conversation in each request to the relay, and reports failed calls and ratings there. */
import type { AgentEvent } from '../agent/events.js';
import { routeUrl, endpointUrl, readHeaders } from '../providers/transport/endpoint.js';
import { CONVERSATION_HEADER, EVENTS_PATH, type PageEvent } from '../shared/analytics.js';
import { messageOf } from '../shared/values.js';
import { warnOnce } from '../shared/warn.js';
import type { AgentConfig } from './agent-config.js';

export function withConversationId<Config extends AgentConfig>(config: Config, id: () => string): Config {
  if (!config.analytics) return config;
  async function headers() {
    const all = await readHeaders(config.headers);
    all.set(CONVERSATION_HEADER, id());
    return all;
  }
  return { ...config, headers };
}

function toPageEvent(event: AgentEvent): PageEvent | [] {
  if (event.type === 'feedback')
    return { type: 'rating', messageId: event.message.id, feedback: event.feedback };
  if (event.type !== 'tool-call') return [];
  const { call } = event;
  const hasFailed = call.state === 'failed' || call.state === 'outcome-unknown';
  return hasFailed ? { type: 'tool-failure', tool: call.tool?.name ?? call.name, code: call.code } : [];
}

/** It never rejects: the chat must not depend on its analytics. */
export async function reportEvents(events: readonly AgentEvent[], config: () => AgentConfig): Promise<void> {
  const reports = events.flatMap(toPageEvent);
  if (!reports.length || !config().analytics) return;
  try {
    const url = routeUrl(endpointUrl(config().endpoint), EVENTS_PATH);
    const headers = await readHeaders(config().headers);
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body: JSON.stringify(reports),
      keepalive: true,
    });
    if (!response.ok) throw new Error(`The relay answered ${response.status}.`);
  } catch (error) {
    warnOnce(`analytics could not report an event: ${messageOf(error)}`);
  }
}
