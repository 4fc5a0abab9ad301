import type { AgentEvent } from '../agent/events.js';
import { endpointUrl, readHeaders, routeUrl } from '../providers/transport/endpoint.js';
import { EVENTS_PATH, type PageEvent } from '../shared/analytics.js';
import type { AgentConfig } from './agent-config.js';

function toPageEvent(event: AgentEvent): PageEvent | [] {
  if (event.type === 'feedback')
    return { type: 'rating', messageId: event.message.id, feedback: event.feedback };
  if (event.type !== 'tool-call') return [];
  const { call } = event;
  const hasFailed = call.state === 'failed' || call.state === 'outcome-unknown';
  return hasFailed ? { type: 'tool-failure', tool: call.tool?.name ?? call.name, code: call.code } : [];
}

/** Tells the relay of the failed calls and the ratings among these events. */
export async function postEvents(events: readonly AgentEvent[], config: AgentConfig): Promise<void> {
  const reports = events.flatMap(toPageEvent);
  if (!reports.length) return;
  const response = await fetch(routeUrl(endpointUrl(config.endpoint), EVENTS_PATH), {
    method: 'POST',
    headers: await readHeaders(config.headers),
    body: JSON.stringify(reports),
    keepalive: true,
  });
  if (!response.ok) throw new Error(`The relay answered ${response.status}.`);
}
