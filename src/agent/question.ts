import { isSettled, type ToolCall } from './conversation.js';

/** A result with this part ends the turn. The question becomes the answer, so a reload or a typed reply needs nothing more. */
export type QuestionPart = { type: 'question'; question: string; choices: string[] };

export const questionOf = (call: ToolCall): QuestionPart | undefined =>
  isSettled(call) ? call.parts?.find((part): part is QuestionPart => part.type === 'question') : undefined;
