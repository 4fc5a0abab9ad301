/** Decides what a whole reply is: calls to run, the turn's answer, or something to send back to the model. */
import { answerSources } from './answer-sources.js';
import { newId, type AssistantMessage, type Conversation, type Correction } from './conversation.js';
import { LIMITS } from './limits.js';
import { notDonePart, reminderFor } from './not-done.js';
import { ProviderError } from './provider.js';
import type { QuestionPart } from './question.js';
import { withCall } from './reply.js';
import type { Run } from './run.js';
import { mayBeCall } from './text-calls/opening.js';
import type { Tool } from './tool.js';
import { dropUnfinished, putReply, replaceMessage } from './transitions.js';

const CALL_AS_TEXT =
  'Your last reply was a tool call written as text, so nothing ran and the visitor did not see it. Make the call through function calling, or answer in words.';

export async function concludeReply(
  run: Run,
  arrived: AssistantMessage,
  tools: Map<string, Tool>,
): Promise<void> {
  const written = mayBeCall(arrived.content, tools)
    ? (await import('./text-calls/read.js')).readCalls(arrived.content, tools)
    : undefined;
  let reply = written ? { ...arrived, content: '' } : arrived;
  if (written && !reply.calls && written.length <= LIMITS.callsPerReply) {
    for (const call of written) reply = withCall(reply, { id: newId(), ...call }, tools);
  }

  run.update((conversation) => {
    if (reply.calls) return { ...putReply(conversation, reply), turn: { ...conversation.turn!, reloads: 0 } };
    if (written) return sendBack(conversation, arrived, 'call-as-text', CALL_AS_TEXT);
    if (!reply.content.trim()) throw new ProviderError('empty', 'The model gave an empty reply.');
    const reminder = reminderFor(conversation);
    if (reminder) return sendBack(conversation, reply, 'not-done', reminder);
    return withAnswer(conversation, reply);
  });
}

/** Ends the turn with this reply. */
export function withAnswer(conversation: Conversation, reply: AssistantMessage): Conversation {
  const notDone = notDonePart(conversation);
  const added = [...answerSources(conversation, reply.content), ...(notDone ? [notDone] : [])];
  const answer = added.length ? { ...reply, parts: [...(reply.parts ?? []), ...added] } : reply;
  return { ...putReply(conversation, answer), turn: undefined };
}

export const withQuestion = (conversation: Conversation, part: QuestionPart): Conversation =>
  withAnswer(conversation, {
    id: newId(),
    role: 'assistant',
    content: part.question,
    page: conversation.messages.at(-1)!.page,
    parts: [part],
  });

/** Keeps a reply from the visitor, and has the model asked again with a reminder. */
function sendBack(
  current: Conversation,
  { content: reply, opaque }: AssistantMessage,
  reason: Correction['reason'],
  reminder: string,
): Conversation {
  const conversation = dropUnfinished(current);
  const last = conversation.messages.at(-1)!;
  const { corrections = [] } = last;
  if (corrections.some((earlier) => earlier.reason === reason))
    throw new ProviderError('empty', 'The model wrote a tool call as text that cannot be read.');
  const corrected = { ...last, corrections: [...corrections, { reason, reply, opaque, reminder }] };
  return { ...replaceMessage(conversation, corrected), turn: { ...conversation.turn!, redo: true } };
}
