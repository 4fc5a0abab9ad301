import { newId } from '../../agent/conversation.js';
import type { ModelRequest } from '../../agent/provider.js';
import { backendExchange } from '../backend/exchange.js';
import { systemText, wireTools } from '../backend/history.js';
import type { BackendOptions } from '../backend/provider.js';
import { eventReader } from './events.js';
import { resumeEntries } from './interrupts.js';
import { wireMessages } from './messages.js';

/** One run. `answered` holds the interrupts whose answer the agent is known to have had, since it may refuse a second. */
export function createExchange(
  { endpoint, model }: BackendOptions,
  request: ModelRequest,
  answered: Set<string>,
) {
  const resume = resumeEntries(request.thread!, answered);
  const body = {
    threadId: request.thread!.id,
    runId: newId(),
    protocolVersion: '1.0',
    state: {},
    messages: wireMessages(request),
    tools: wireTools(request),
    context: [{ description: 'Instructions for the chat on this site', value: systemText(request) }],
    forwardedProps: { model },
    resume: resume.size ? [...resume.values()] : undefined,
  };
  const onRunStart = () => resume.forEach((_, key) => answered.add(key));
  return backendExchange(endpoint, body, () => eventReader(request, onRunStart));
}
