import type {
  MessageDeltaUsage,
  RawMessageStreamEvent,
  StopReason,
} from '@anthropic-ai/sdk/resources/messages';
import { chunkMaker, type ChunkUsage } from '../chunk.js';
import { UpstreamError } from '../error.js';
import { type Translate } from '../chunk-reader.js';
import { toDetail, type Thinking } from './thinking.js';

const FINISH_REASONS: Record<StopReason, string> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'content_filter',
  pause_turn: 'error',
  schema_enforcement_failed: 'error',
};

/** Turns a Messages stream into Chat Completions chunks. */
export function messagesChunks(model: string, prefix: string): Translate {
  const chunk = chunkMaker(model);
  /** These two go by the index of a block. */
  const thoughts = new Map<number, Thinking>();
  const calls = new Map<number, { index: number; hasArguments: boolean }>();
  const counts: Partial<MessageDeltaUsage> = {};
  let stopReason: StopReason | null = null;
  let hasText = false;

  const argumentsChunk = (index: number, text: string) =>
    chunk({ tool_calls: [{ index, function: { arguments: text } }] });
  /** Counts are cumulative, and one that has not changed may be null. */
  const count = (usage: object = {}) =>
    Object.assign(counts, Object.fromEntries(Object.entries(usage).filter(([, value]) => value !== null)));

  return (raw, chunks) => {
    if (typeof raw === 'symbol') return false;
    if (raw.error) throw new UpstreamError(raw);
    const event = raw as unknown as RawMessageStreamEvent;
    switch (event.type) {
      case 'message_start':
        // Sent now, so that a reply that is stopped is metered with its cache too.
        chunks.push({ ...chunk({ role: 'assistant' }), usage: usageOf(count(event.message.usage)) });
        break;
      case 'content_block_start': {
        const block = event.content_block;
        if (block.type === 'thinking' || block.type === 'redacted_thinking') {
          if (thoughts.size > 0 && block.type === 'thinking') chunks.push(chunk({ reasoning: '\n\n' }));
          thoughts.set(event.index, block);
        } else if (block.type === 'text') {
          if (hasText) chunks.push(chunk({ content: '\n\n' }));
        } else if (block.type === 'tool_use') {
          const index = calls.size;
          calls.set(event.index, { index, hasArguments: false });
          const call = {
            index,
            id: block.id,
            type: 'function',
            function: { name: block.name, arguments: '' },
          };
          chunks.push(chunk({ tool_calls: [call] }));
        }
        break;
      }
      case 'content_block_delta': {
        const { delta } = event;
        const [thought, call] = [thoughts.get(event.index), calls.get(event.index)];
        if (delta.type === 'text_delta') {
          hasText = true;
          chunks.push(chunk({ content: delta.text }));
        } else if (delta.type === 'input_json_delta' && call && delta.partial_json) {
          call.hasArguments = true;
          chunks.push(argumentsChunk(call.index, delta.partial_json));
        } else if (delta.type === 'thinking_delta' && thought?.type === 'thinking') {
          thought.thinking += delta.thinking;
          chunks.push(chunk({ reasoning: delta.thinking }));
        } else if (delta.type === 'signature_delta' && thought?.type === 'thinking') {
          thought.signature = delta.signature;
        }
        break;
      }
      case 'content_block_stop': {
        const [thought, call] = [thoughts.get(event.index), calls.get(event.index)];
        if (thought) chunks.push(chunk({ reasoning_details: [toDetail(thought, prefix)] }));
        if (call && !call.hasArguments) chunks.push(argumentsChunk(call.index, '{}'));
        break;
      }
      case 'message_delta':
        stopReason = event.delta.stop_reason ?? stopReason;
        count(event.usage);
        break;
      case 'message_stop':
        chunks.push({
          ...chunk({}, FINISH_REASONS[stopReason ?? 'end_turn'] ?? stopReason),
          usage: usageOf(counts),
        });
        return true;
    }
    return false;
  };
}

/** Anthropic's `input_tokens` leaves out what was read from or written to the cache. */
function usageOf(counts: Partial<MessageDeltaUsage>): ChunkUsage {
  const cached_tokens = counts.cache_read_input_tokens ?? 0;
  const cache_write_tokens = counts.cache_creation_input_tokens ?? 0;
  const prompt_tokens = (counts.input_tokens ?? 0) + cached_tokens + cache_write_tokens;
  const completion_tokens = counts.output_tokens ?? 0;
  return {
    prompt_tokens,
    completion_tokens,
    total_tokens: prompt_tokens + completion_tokens,
    prompt_tokens_details: { cached_tokens, cache_write_tokens },
  };
}
