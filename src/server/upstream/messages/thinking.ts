// The browser keeps Claude's signed thinking in `reasoning_details`. A block is valid only after the prompt that it was
// written for, and a page's tools often change, so each block is saved with a checksum of that prompt.
import type { RedactedThinkingBlockParam, ThinkingBlockParam } from '@anthropic-ai/sdk/resources/messages';
import { digest } from '../../../shared/values.js';
import type { AssistantMessage } from '../../chat-request.js';
import { OWN_FORMAT_PREFIX } from '../chunk.js';

export type Thinking = ThinkingBlockParam | RedactedThinkingBlockParam;

const FORMAT = `${OWN_FORMAT_PREFIX}messages`;

/** A collision or a forgery only gets a refusal, after which the request is sent without thinking. */
export const checksum = (value: unknown, previous = '') => digest(previous + JSON.stringify(value));

export const toDetail = (block: Thinking, prefix: string) => ({ ...block, format: FORMAT, prefix });

/** The message's blocks that were written after `prefix`, rebuilt field by field. */
export function validThinking({ reasoning_details }: AssistantMessage, prefix: string): Thinking[] {
  return (reasoning_details ?? [])
    .filter((detail) => detail.format === FORMAT && detail.prefix === prefix)
    .flatMap(({ thinking, signature, data }): Thinking[] => {
      if (typeof data === 'string') return [{ type: 'redacted_thinking', data }];
      const isSigned = typeof thinking === 'string' && typeof signature === 'string' && signature;
      return isSigned ? [{ type: 'thinking', thinking, signature }] : [];
    });
}
