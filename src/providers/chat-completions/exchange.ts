import { newId } from '../../agent/conversation.js';
import type { ModelEvent, ModelMessage, ModelRequest } from '../../agent/provider.js';
import type { Complaint } from '../../shared/provider-failure.js';
import { endpointUrl, placeOf, routeUrl } from '../transport/endpoint.js';
import type { RequestError } from '../transport/retry.js';
import type { Attempt, Exchange } from '../transport/stream.js';
import type { Functions } from './functions.js';
import { hasImages, replayOf, wireMessages, withoutImages, type Replay } from './history.js';
import { replyReader } from './reply-reader.js';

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

  const loadFunctions = async () =>
    (functions = (await import('./functions.js')).functionsFor(tools, quirks.has('descriptions')));

  async function prepare(lastFailure?: RequestError): Promise<Attempt> {
    functions = usesTools ? await loadFunctions() : undefined;
    const sent = lastFailure?.hints.malformedCall ? [...messages, malformedCallNote(lastFailure)] : messages;
    const body = JSON.stringify({
      model,
      messages: wireMessages(sent, series, quirks.has('missingReasoning'), functions),
      stream: true,
      stream_options: quirks.has('usage') ? undefined : { include_usage: true },
    });
    const reply = replyReader();
    let isText = false;

    return {
      body: functions?.addTools(body) ?? body,
      state: () => (reply.ended ? 'ended' : isText ? 'text' : 'other'),
      read(text, isLast) {
        const events = reply.read(text, isLast);
        isText = events.length > 0 && !reply.fragments.length && !reply.finished;
        if (!reply.fragments.length) return events;
        const withCalls = ({ read }: Functions) => [...events, ...read(reply.fragments.splice(0))];
        // A model may write a call though it was offered no tool.
        return functions ? withCalls(functions) : loadFunctions().then(withCalls);
      },
      async finish() {
        const { ending, fields } = reply;
        const isComplete = ending.whole && !ending.finish;
        const calls = (isComplete && functions?.finish(reply.finished)) || [];
        if (!isComplete || !(reply.hasText || calls.length))
          throw (await import('../transport/failure.js')).failedReply(ending, placeOf(url));
        const events = calls.map((call): ModelEvent => ({ type: 'call', call }));
        if (latest || calls.length || Object.keys(fields).length) {
          series = (latest?.model === reply.model && series) || newId();
          events.push({
            type: 'opaque',
            opaque: { target, model: reply.model, series, fields } satisfies Replay,
          });
        }
        return events;
      },
    };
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
