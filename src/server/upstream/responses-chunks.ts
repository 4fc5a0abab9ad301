import type {
  Response,
  ResponseOutputItem,
  ResponseOutputText,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { chunkMaker, type Chunk } from './chunk.js';
import { DETAIL_FORMAT } from './responses-body.js';
import { UpstreamError } from './error.js';
import { type Translate } from './chunk-reader.js';

/** Turns a Responses stream into Chat Completions chunks. */
export function responsesChunks(model: string): Translate {
  const chunk = chunkMaker(model);
  const calls = new Map<string, number>();
  let details = 0;
  let textItem: string | undefined;

  function announce({ call_id: id, name }: { call_id: string; name: string }, chunks: Chunk[]) {
    if (calls.has(id)) return;
    calls.set(id, calls.size);
    chunks.push(
      chunk({
        tool_calls: [{ index: calls.get(id), id, type: 'function', function: { name, arguments: '' } }],
      }),
    );
  }

  return (raw, chunks) => {
    if (typeof raw === 'symbol') return false;
    if (raw.error || raw.type === 'error') throw new UpstreamError(raw);
    const event = raw as unknown as ResponseStreamEvent;
    switch (event.type) {
      case 'response.output_text.delta': {
        const gap = textItem && textItem !== event.item_id ? '\n\n' : '';
        textItem = event.item_id;
        chunks.push(chunk({ content: gap + event.delta }));
        break;
      }
      case 'response.output_text.annotation.added': {
        const { type, url, title } = (event.annotation ?? {}) as Partial<ResponseOutputText.URLCitation>;
        if (type === 'url_citation')
          chunks.push(chunk({ annotations: [{ type, url_citation: { url, title } }] }));
        break;
      }
      case 'response.refusal.delta':
        chunks.push(chunk({ refusal: event.delta }));
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        chunks.push(chunk({ reasoning: event.delta }));
        break;
      case 'response.reasoning_summary_part.done':
        chunks.push(chunk({ reasoning: '\n\n' }));
        break;
      case 'response.output_item.added':
        if (event.item.type === 'function_call') announce(event.item, chunks);
        break;
      case 'response.output_item.done': {
        const { item } = event;
        const detail = detailOf(item);
        if (detail)
          chunks.push(
            chunk({ reasoning_details: [{ ...detail, format: DETAIL_FORMAT, model, index: details++ }] }),
          );
        if (item.type !== 'function_call') break;
        announce(item, chunks);
        chunks.push(
          chunk({
            tool_calls: [{ index: calls.get(item.call_id), function: { arguments: item.arguments } }],
          }),
        );
        break;
      }
      case 'response.completed':
      case 'response.incomplete': {
        const cut =
          event.response.incomplete_details?.reason === 'content_filter' ? 'content_filter' : 'length';
        const whole = calls.size > 0 ? 'tool_calls' : 'stop';
        chunks.push({
          ...chunk({}, event.type === 'response.completed' ? whole : cut),
          usage: usageOf(event.response),
        });
        return true;
      }
      case 'response.failed':
        throw new UpstreamError(event.response.error ?? 'The response failed.');
    }
    return false;
  };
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
