import { isObject, parseJson } from '../shared/values.js';
import { replyEvents, type Reply } from './reply.js';
import type { ChatRequest } from './request.js';
import { requestFaults, type Sent } from './rules.js';

type Answer = string | Reply | Response;
type StepFunction = (body: ChatRequest, request: Request) => Answer | Promise<Answer>;

/** The answer to one request. A string is a reply with only that text. */
export type Step = Answer | StepFunction;

export interface ScriptOptions {
  /** Request or message fields to accept beyond those that every provider takes, such as `temperature`. */
  extraFields?: string[];
}

export interface ScriptedModel {
  /** A streamed Chat Completions endpoint. */
  fetch: (request: Request) => Promise<Response>;
  /** Appends steps. They are used before a function that was given for every request. */
  add: (...steps: Step[]) => void;
  /** The body of each request, refused ones included. */
  readonly requests: ChatRequest[];
  /** The headers of each request, in the order of `requests`. */
  readonly headers: Headers[];
  /** Why requests got a 400: a real provider would refuse them, or the script had no answer. */
  readonly refusals: string[];
  /** The requests whose client hung up before the reply had ended. */
  readonly hangUps: ChatRequest[];
}

/** A model that answers from a script, and refuses what real providers refuse. */
export function scriptedModel(
  steps: Step[] | StepFunction = [],
  { extraFields = [] }: ScriptOptions = {},
): ScriptedModel {
  const queue = Array.isArray(steps) ? [...steps] : [];
  const always = Array.isArray(steps) ? undefined : steps;
  const sent: Sent = { calls: new Map(), reasoning: false };

  function refuse(message: string) {
    model.refusals.push(message);
    return Response.json({ error: { message, type: 'invalid_request_error' } }, { status: 400 });
  }

  async function answer(body: ChatRequest, request: Request): Promise<Response> {
    const faults = [...requestFaults(body, sent, extraFields)];
    if (faults.length) return refuse(faults.join(' '));
    const step = queue.shift() ?? always;
    if (step === undefined) {
      const last = JSON.stringify(body.messages.at(-1)).slice(0, 300);
      return refuse(`The scripted model has no step left for request ${model.requests.length}: ${last}`);
    }
    const given = typeof step === 'function' ? await step(body, request) : step;
    if (given instanceof Response) return given;
    const reply = {
      model: body.model ?? 'scripted',
      ...(typeof given === 'string' ? { text: given } : given),
    };
    return eventStream(replyEvents(reply, sent), request.signal, () => model.hangUps.push(body));
  }

  const model: ScriptedModel = {
    requests: [],
    headers: [],
    refusals: [],
    hangUps: [],
    add: (...more) => void queue.push(...more),
    async fetch(request) {
      const parsed = parseJson(await request.text());
      if (request.method !== 'POST' || !isObject(parsed)) return refuse('Expected a POST of a JSON object.');
      const body = parsed as unknown as ChatRequest;
      model.requests.push(body);
      model.headers.push(request.headers);
      // A failed assertion inside a step would otherwise look like a network fault, and be retried.
      const response = await answer(body, request).catch((error) => refuse(`A step threw: ${String(error)}`));
      request.signal.throwIfAborted();
      return response;
    },
  };
  return model;
}

function eventStream(events: AsyncGenerator<string>, signal: AbortSignal, onHangUp: () => void): Response {
  const encoder = new TextEncoder();
  let open = true;
  const hangUp = () => {
    if (open) onHangUp();
    open = false;
  };
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const abort = () => {
        hangUp();
        controller.error(signal.reason);
      };
      if (signal.aborted) abort();
      else signal.addEventListener('abort', abort);
    },
    async pull(controller) {
      const { done, value } = await events.next();
      if (!open) return void events.return(undefined);
      if (!done) controller.enqueue(encoder.encode(value));
      if (done || value.startsWith('data: [DONE]')) {
        open = false;
        controller.close();
      }
    },
    cancel: hangUp,
  });
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
}
