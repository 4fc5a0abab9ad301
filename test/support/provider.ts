import type { ModelEvent, ModelMessage, ModelRequest, Provider } from '../../src/agent/provider.js';
import { chatCompletions, type ChatCompletionsOptions } from '../../src/providers/chat-completions/index.js';

export const HELLO: ModelMessage[] = [{ role: 'user', content: 'Hello' }];

export const TOOLS = [
  {
    name: 'get_weather',
    description: 'The weather now.',
    parameters: { type: 'object', properties: { city: { type: 'string' } } },
  },
  { name: 'list_cart', description: 'What is in the cart.' },
];

/** A provider that reaches `fetch` and never the network. */
export const providerFor = (
  fetch: ChatCompletionsOptions['fetch'],
  options: Partial<ChatCompletionsOptions> = {},
) => chatCompletions({ endpoint: 'https://shop.test/api', fetch, ...options });

/** Reads one reply. `history` is the request's, with the reply and its results added as the agent would. */
export async function ask(
  provider: Provider,
  request: Partial<ModelRequest> = {},
  onEvent: (event: ModelEvent) => void = () => {},
) {
  const { messages = HELLO, tools = TOOLS, signal = new AbortController().signal } = request;
  const events: ModelEvent[] = [];
  let error;
  try {
    for await (const event of provider.stream({ messages, tools, signal })) {
      events.push(event);
      onEvent(event);
    }
  } catch (thrown) {
    error = thrown;
  }
  const attempt = events.slice(events.findLastIndex(({ type }) => type === 'retry') + 1);
  const answerStart = attempt.findIndex(({ type }) => type === 'text-was-reasoning');
  const kept = attempt.map((event, at) =>
    at < answerStart && event.type === 'text' ? { ...event, type: 'reasoning' } : event,
  );
  const all = (type: string, from = kept) =>
    from.filter((event) => event.type === type).map((event) => event.text ?? event[type] ?? event.name);
  const [text, calls, [opaque]] = [all('text').join(''), all('call'), all('opaque')];
  const history = [
    ...messages,
    { role: 'assistant', content: text, calls, opaque },
    ...calls.map(({ id, name }) => ({ role: 'tool', callId: id, name, content: 'ok' })),
  ];
  return {
    events,
    error,
    text,
    calls,
    reasoning: all('reasoning').join(''),
    announced: all('call-start'),
    usage: all('usage')[0],
    retries: all('retry', events),
    // Saved conversations are JSON.
    history: JSON.parse(JSON.stringify(history)) as ModelMessage[],
  };
}

/** Server-sent events. An object is an event's data, and a string is sent as it is. */
export const sse = (...events: (object | string)[]) =>
  events.map((event) => (typeof event === 'string' ? event : `data: ${JSON.stringify(event)}\n\n`)).join('');

export const delta = (fields: object, finish_reason: string | null = null) => ({
  model: 'm',
  choices: [{ index: 0, delta: fields, finish_reason }],
});
export const say = (content: unknown, finish?: string) => delta({ content }, finish);
export const DONE = 'data: [DONE]\n\n';
export const end = (reason = 'stop') => sse(delta({}, reason), DONE);
