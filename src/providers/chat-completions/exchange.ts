import { newId } from '../../agent/conversation.js';
import type { ModelMessage, ModelRequest } from '../../agent/provider.js';
import { lazy } from '../../shared/lazy.js';
import type { Complaint } from '../../shared/provider-failure.js';
import { endpointUrl, placeOf, routeUrl } from '../transport/endpoint.js';
import type { RequestError } from '../transport/retry.js';
import type { Attempt, Exchange } from '../transport/stream.js';
import { functionsFor, type Functions } from './functions.js';
import { hasImages, replayOf, wireMessages, withoutImages, type Replay } from './history.js';

export const loadResponse = lazy(() => import('./response.js'));

/** What an endpoint's refusals have shown. Later requests allow for it. */
export type Quirks = Set<Complaint>;

const malformedCallNote = ({ message }: RequestError): ModelMessage => ({
  role: 'user',
  content: `[Not from the visitor. Your last tool call did not run: ${JSON.stringify(message)} Call the tool again, with JSON arguments that fit its schema.]`,
});

/** One model request in Chat Completions. */
export function createExchange(
  options: { endpoint: string; model?: string },
  { messages, tools }: ModelRequest,
  quirks: Quirks,
): Exchange {
  const url = routeUrl(endpointUrl(options.endpoint), '/chat/completions');
  const model = options.model?.trim() || undefined;
  const target = `${placeOf(url)} ${model ?? ''}`;
  const latest = replayOf(messages.findLast(replayOf));
  let series = latest?.target === target ? latest.series : undefined;
  const usesTools = tools.length || messages.some(({ role }) => role === 'tool');
  let functions: Functions | undefined;

  async function prepare(lastFailure?: RequestError): Promise<Attempt> {
    functions = usesTools ? functionsFor(tools, quirks.has('descriptions')) : undefined;
    const sent = lastFailure?.hints.malformedCall ? [...messages, malformedCallNote(lastFailure)] : messages;
    const body = JSON.stringify({
      model,
      messages: wireMessages(sent, series, quirks.has('missingReasoning'), functions),
      stream: true,
      stream_options: quirks.has('usage') ? undefined : { include_usage: true },
    });
    return {
      body: functions?.addTools(body) ?? body,
      createReader: async () => (await loadResponse()).responseReader(tools, placeOf(url), replayFor),
    };
  }

  function replayFor(reply: Pick<Replay, 'model' | 'fields'>, hasCalls: boolean): Replay | undefined {
    const { model: answered, fields } = reply;
    if (!latest && !hasCalls && !Object.keys(fields).length) return undefined;
    series = (latest?.model === answered && series) || newId();
    return { target, model: answered, series, fields };
  }

  return {
    url,
    prepare,
    // The change that loses least comes first.
    adapt({ complaints = [] }) {
      const quirk = (['usage', 'missingReasoning', 'descriptions'] as const).find(
        (name) =>
          complaints.includes(name) &&
          !quirks.has(name) &&
          (name !== 'descriptions' || functions?.hasLongDescription()),
      );
      if (quirk) quirks.add(quirk);
      else if (complaints.includes('replay') && series) series = undefined;
      else if (complaints.includes('images') && messages.some(hasImages))
        messages = messages.map(withoutImages);
      else return false;
      return true;
    },
  };
}
