// The browser keeps Claude's signed thinking in `reasoning_details`. A block is valid only after the prompt that it was
// written for, and a page's tools often change, so each block is saved with a checksum of that prompt.
import type { RedactedThinkingBlockParam, ThinkingBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { AssistantMessage } from '../../chat-request.js';
import { OWN_FORMAT_PREFIX } from '../chunk.js';

export type Thinking = ThinkingBlockParam | RedactedThinkingBlockParam;

const FORMAT = `${OWN_FORMAT_PREFIX}messages`;

/** FNV-1a. A collision or a forgery only gets a refusal, after which the request is sent without thinking. */
export function checksum(value: unknown, previous = 0x811c9dc5): number {
  const text = JSON.stringify(value);
  let sum = previous;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

export const toDetail = (block: Thinking, prefix: number) => ({ ...block, format: FORMAT, prefix });

/** The message's blocks that were written after `prefix`, rebuilt field by field. */
export function validThinking({ reasoning_details }: AssistantMessage, prefix: number): Thinking[] {
  return (reasoning_details ?? [])
    .filter((detail) => detail.format === FORMAT && detail.prefix === prefix)
    .flatMap(({ thinking, signature, data }): Thinking[] => {
      if (typeof data === 'string') return [{ type: 'redacted_thinking', data }];
      const isSigned = typeof thinking === 'string' && typeof signature === 'string' && signature;
      return isSigned ? [{ type: 'thinking', thinking, signature }] : [];
    });
}
