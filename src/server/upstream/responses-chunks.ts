import type {
  Response,
  ResponseOutputItem,
  ResponseOutputText,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { chunkMaker, type Chunk } from './chunk.js';
import { DETAIL_FORMAT } from './responses-body.js';
import { UpstreamError } from './error.js';
import { DONE, type UpstreamEvent } from './events.js';

/** Turns a Responses stream into Chat Completions chunks. It throws unless the reply is whole. */
export async function* responsesChunks(
  events: AsyncIterable<UpstreamEvent>,
  model: string,
): AsyncGenerator<Chunk> {
  const chunk = chunkMaker(model);
  const calls = new Map<string, number>();
  let details = 0;
  let textItem: string | undefined;

  function* announce({ call_id: id, name }: { call_id: string; name: string }) {
    if (calls.has(id)) return;
    calls.set(id, calls.size);
    yield chunk({
      tool_calls: [{ index: calls.get(id), id, type: 'function', function: { name, arguments: '' } }],
    });
  }

  for await (const raw of events) {
    if (raw === DONE) break;
    if (raw.error || raw.type === 'error') throw new UpstreamError(raw);
    const event = raw as unknown as ResponseStreamEvent;
    switch (event.type) {
      case 'response.output_text.delta': {
        const gap = textItem && textItem !== event.item_id ? '\n\n' : '';
        textItem = event.item_id;
        yield chunk({ content: gap + event.delta });
        break;
      }
      case 'response.output_text.annotation.added': {
        const { type, url, title } = (event.annotation ?? {}) as Partial<ResponseOutputText.URLCitation>;
        if (type === 'url_citation') yield chunk({ annotations: [{ type, url_citation: { url, title } }] });
        break;
      }
      case 'response.refusal.delta':
        yield chunk({ refusal: event.delta });
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        yield chunk({ reasoning: event.delta });
        break;
      case 'response.reasoning_summary_part.done':
        yield chunk({ reasoning: '\n\n' });
        break;
      case 'response.output_item.added':
        if (event.item.type === 'function_call') yield* announce(event.item);
        break;
      case 'response.output_item.done': {
        const { item } = event;
        const detail = detailOf(item);
        if (detail)
          yield chunk({ reasoning_details: [{ ...detail, format: DETAIL_FORMAT, model, index: details++ }] });
        if (item.type !== 'function_call') break;
        yield* announce(item);
        yield chunk({
          tool_calls: [{ index: calls.get(item.call_id), function: { arguments: item.arguments } }],
        });
        break;
      }
      case 'response.completed':
      case 'response.incomplete': {
        const cut =
          event.response.incomplete_details?.reason === 'content_filter' ? 'content_filter' : 'length';
        const whole = calls.size > 0 ? 'tool_calls' : 'stop';
        yield {
          ...chunk({}, event.type === 'response.completed' ? whole : cut),
          usage: usageOf(event.response),
        };
        return;
      }
      case 'response.failed':
        throw new UpstreamError(event.response.error ?? 'The response failed.');
    }
  }
  throw new Error('The stream ended before the reply did.');
}

/** What must come back with the next request. Reasoning without its encrypted content cannot be replayed. */
function detailOf(item: ResponseOutputItem) {
  if (item.type === 'message' && item.phase) return { type: 'message.phase', phase: item.phase };
  if (item.type !== 'reasoning' || !item.encrypted_content) return undefined;
  const summaries = item.summary?.map((part) => part.text);
  return { type: 'reasoning.encrypted', id: item.id, data: item.encrypted_content, summaries };
}

function usageOf({ usage }: Response): Chunk['usage'] {
  return (
    usage && {
      prompt_tokens: usage.input_tokens,
      completion_tokens: usage.output_tokens,
      total_tokens: usage.total_tokens,
      prompt_tokens_details: usage.input_tokens_details,
    }
  );
}
