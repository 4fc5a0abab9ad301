import { createParser } from 'eventsource-parser';
import type { JsonObject } from '../../agent/conversation.js';
import type { ModelEvent } from '../../agent/provider.js';
import { classifyFinish } from '../../shared/finish-reason.js';
import { parseJson } from '../../shared/values.js';
import type { Ending } from '../transport/failure.js';
import { EVENT_LIMIT } from '../transport/stream.js';
import type { CallDelta, Chunk, Content, Delta } from './chunk.js';
import { citationReader } from './citations.js';
import { thinkSplitter } from './think-tags.js';

const flatten = (content: Content | undefined): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');

/** Turns a response's text into events. It is synchronous, so a network read costs one `await` in all. */
export function replyReader() {
  const splitThinking = thinkSplitter();
  const citations = citationReader();
  const ending: Ending = { whole: false, body: '' };
  const fields: { reasoning_details?: JsonObject[] } & JsonObject = {};
  let content = '';
  let reasoning = '';
  /** Some gateways put `stop` on every chunk. Then only `[DONE]` shows that nothing is missing. */
  let finishedEarly = false;
  let usage: Chunk['usage'];

  const parser = createParser({
    maxBufferSize: EVENT_LIMIT,
    onError: ({ type }) => type === 'max-buffer-size-exceeded' && fail(),
    onEvent({ event, data }) {
      ending.body = undefined;
      if (reply.ended) return;
      if (event === 'error') fail(data);
      else if (data.startsWith('[DONE]')) reply.ended = ending.whole = true;
      else addChunk(data);
    },
  });

  function fail(error?: string) {
    ending.error = error;
    ending.whole = false;
    reply.ended = true;
  }

  function addChunk(data: string) {
    // Anything else is a keep-alive.
    if (!/^[\s[]*\{/.test(data)) return;
    const chunk = parseJson(data) as Chunk | undefined;
    if (!chunk) return fail();
    if (chunk.error || chunk.object === 'error' || Array.isArray(chunk)) return fail(data);
    reply.model ||= chunk.model ?? '';
    usage = chunk.usage ?? usage;
    citations.read(chunk);
    const {
      delta,
      message,
      finish_reason: reason,
      native_finish_reason,
      error = chunk.x_groq?.error,
    } = chunk.choices?.[0] ?? {};
    if (error) return fail(JSON.stringify({ error }));
    // In a whole message each entry is a whole call, whatever its index or id says.
    message?.tool_calls?.forEach((call, index) => (call.index = index));
    addDelta(delta ?? message ?? {});
    reply.finished ||= !!(reason || (message && !delta));
    ending.whole = reply.finished && !finishedEarly;
    // OpenRouter turns a failing reason into `error`, and gives the original beside it.
    const stated = reason === 'error' ? [reason, native_finish_reason].join(' ').trim() : reason;
    const failure = stated && classifyFinish(stated);
    if (failure) ending.finish = { failure, reason: stated };
  }

  function addDelta(delta: Delta) {
    const text = flatten(delta.content) + (delta.refusal ?? '');
    finishedEarly ||= reply.finished && !!(text || delta.tool_calls?.length);
    content += text;
    if (Array.isArray(delta.content)) for (const part of delta.content) reasoning += flatten(part.thinking);

    const name = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    const thought = delta[name];
    if (thought) {
      reasoning += thought;
      fields[name] = ((fields[name] as string) ?? '') + thought;
    }
    // DeepSeek wants even an empty one back.
    if (delta.reasoning_content === '') fields.reasoning_content ??= '';
    for (const detail of delta.reasoning_details ?? []) {
      const piece = addDetail((fields.reasoning_details ??= []), detail);
      if (!thought) reasoning += piece;
    }
    if (delta.extra_content) fields.extra_content = delta.extra_content;
    if (delta.tool_calls) reply.fragments.push(...delta.tool_calls);
  }

  const reply = {
    ending,
    /** What the provider wants back on this message. */
    fields,
    /** Pieces of calls, for the caller to take. */
    fragments: [] as CallDelta[],
    /** Nothing more needs reading. */
    ended: false,
    /** The model said that it had finished. */
    finished: false,
    hasText: false,
    /** The model that the reply names, which a relay may have picked. */
    model: '',

    /** The events of one network read. */
    read(piece: string, last: boolean): ModelEvent[] {
      if (ending.body !== undefined) ending.body += piece;
      if (ending.body && ending.body.length > EVENT_LIMIT) fail();
      // The last event may lack its blank line.
      else parser.feed(last ? '\n\n' : piece);
      // Content-Type is often wrong, so a body without events is taken as one JSON completion.
      if (last && ending.body) addChunk(ending.body);
      reply.ended ||= last;

      const events = splitThinking(content, reply.ended);
      if (reasoning) events.unshift({ type: 'reasoning', text: reasoning });
      for (const { type } of events) if (type !== 'reasoning') reply.hasText = type === 'text';
      content = reasoning = '';
      if (reply.ended) {
        for (const part of citations.parts()) events.push({ type: 'part', part });
        // OpenRouter's `reasoning` only repeats its `reasoning_details`.
        if (fields.reasoning_details) delete fields.reasoning;
        const { prompt_tokens: inputTokens = 0, completion_tokens: outputTokens = 0 } = usage ?? {};
        if (usage) events.push({ type: 'usage', usage: { inputTokens, outputTokens } });
      }
      return events;
    },
  };
  return reply;
}

/** Joins neighbouring pieces of one text or summary, and keeps any other entry whole. Returns what is readable. */
function addDetail(details: JsonObject[], detail: JsonObject): string {
  const key = /^reasoning\.(text|summary)$/.exec(detail.type as string)?.[1];
  const piece = ((key && detail[key]) ?? '') as string;
  const last = details.at(-1);
  if (key && last && last.type === detail.type && last.index === detail.index && !(last.signature && piece)) {
    for (const name in detail) if (name !== key) last[name] ||= detail[name]!;
    last[key] = ((last[key] as string) ?? '') + piece;
  } else details.push(detail);
  return piece;
}
