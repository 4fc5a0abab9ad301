/** Turns what a visitor or a site hands us into messages, or says what is wrong with it. */
import { checkMessages, withIds, type MessageInput } from './check-messages.js';
import {
  callsOf,
  isSettled,
  newId,
  type Attachment,
  type Message,
  type UserMessage,
} from './conversation.js';
import { LIMITS } from './limits.js';
import { interrupted } from './outcomes.js';

function checkLength({ length }: string) {
  if (length > LIMITS.message)
    throw new RangeError(`The message has ${length} characters, and the limit is ${LIMITS.message}.`);
}

export function userMessage(content: string, attachments: Attachment[] = []): UserMessage | undefined {
  if (typeof content !== 'string') throw new TypeError(`A message must be a string, not ${typeof content}.`);
  checkLength(content);
  if (attachments.length > LIMITS.attachments) {
    throw new RangeError(`A message can have ${LIMITS.attachments} attachments at most.`);
  }
  if (!content.trim() && !attachments.length) return undefined;
  return { id: newId(), role: 'user', content, ...(attachments.length && { attachments }) };
}

/** Takes plain `{ role, content }` objects, and messages read from `messages` earlier. */
export function importMessages(input: readonly MessageInput[]): Message[] {
  checkMessages(input);
  return withIds(input).map((message) => {
    if (message.role === 'assistant') {
      // A call that was open when the messages were read belongs to that turn, and must not run from here.
      message.calls &&= callsOf(message)
        .map((call) =>
          call.state === 'running'
            ? { ...call, ...interrupted(call, 'The conversation was replaced.') }
            : call,
        )
        .filter(isSettled);
      message.unfinished &&= 'stopped';
    }
    return message;
  });
}

/** For `addMessage`. Only plain fields count, since the message comes from another channel. */
export function addedMessage(given: MessageInput): Message {
  checkMessages([given]);
  const { id, role, content, author } = given;
  checkLength(content);
  return { id: id ? `${id}` : newId(), role, content, ...(author?.trim() && { author: author.trim() }) };
}
