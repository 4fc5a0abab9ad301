import type { MessageInput } from './check-messages.js';
import {
  callsOf,
  newConversation,
  type Attachment,
  type Conversation,
  type Feedback,
  type Message,
  type ToolCall,
  type UserMessage,
} from './conversation.js';
import { addedMessage, importMessages, userMessage } from './input.js';
import { canRegenerate, errorOutcome, hasActed, interrupted } from './outcomes.js';
import { recover, waitsForVisitor, type Handover } from './recovery.js';
import { Runner } from './runner.js';
import { statusOf, type Status } from './status.js';
import { grantFor } from './tool.js';
import {
  append,
  beginTurn,
  changeCalls,
  dropUnfinished,
  endTurn,
  flushAdded,
  flushQueue,
  isActive,
  lastCalls,
  replaceMessage,
} from './transitions.js';

/** What a visitor can do with a conversation. */
export class Agent extends Runner {
  get messages(): readonly Message[] {
    return this.conversation.messages;
  }

  get status(): Status {
    return statusOf(this.conversation);
  }

  /** Takes over a saved conversation. Its turn goes on only with a handover. */
  load(saved: Conversation, handover?: Handover): void {
    this.replace(flushAdded(recover(saved, handover)));
    // On record at once, in case the next page load comes before anything else happens.
    if (saved.turn) void this.save(!handover);
  }

  /** Ends any turn and starts a new conversation, with no grants. */
  reset(messages: readonly MessageInput[] = []): void {
    this.replace(newConversation(importMessages(messages)));
  }

  /**
   * Resolves when the message's turn has ended, however it ended. During a turn the message waits;
   * at an approval or a drafted form it ends the waiting calls. It rejects only if the message is refused.
   */
  async send(text: string, attachments?: Attachment[]): Promise<void> {
    const message = userMessage(text, attachments);
    if (!message) return;
    const queued = (conversation: Conversation) => ({
      ...conversation,
      queue: [...conversation.queue, message],
    });
    if (isActive(this.conversation) && !lastCalls(this.conversation).some(waitsForVisitor))
      this.update(queued);
    else {
      const cause = 'The visitor wrote a message instead of going on with this call.';
      const decline = (call: ToolCall) =>
        call.state === 'awaiting-approval' ? errorOutcome('denied', cause) : interrupted(call, cause);
      this.update(
        (conversation) =>
          beginTurn(flushQueue(flushAdded(endTurn(queued(conversation), undefined, decline)))),
        true,
      );
    }
    await this.until(() => !isActive(this.conversation) && !this.#isNext(message));
  }

  /** Adds a message from another channel, and asks no model. During a turn, it follows that turn. */
  addMessage(given: MessageInput): void {
    const message = addedMessage(given);
    // Each of the visitor's tabs may be told of the same message.
    if ([...this.messages, ...(this.conversation.added ?? [])].some(({ id }) => id === message.id)) return;
    // A person who has taken over must not be held up by a card that the visitor ignores.
    if (this.options.settings().handedOff && lastCalls(this.conversation).some(waitsForVisitor))
      this.update((current) => endTurn(current));
    this.update((current) => ({ ...current, added: [...(current.added ?? []), message] }));
  }

  #isNext(message: UserMessage) {
    return !this.conversation.turn && this.conversation.queue.includes(message);
  }

  unqueue(messageId: string): void {
    this.update((current) => ({ ...current, queue: current.queue.filter(({ id }) => id !== messageId) }));
  }

  /** Ends the model's stream and every call. A queued message stays, and waits for `resume`. */
  stop(): void {
    if (!isActive(this.conversation)) return;
    const ending = this.conversation.queue.length
      ? ({ state: 'paused', reason: 'stopped' } as const)
      : undefined;
    this.update((conversation) =>
      flushQueue(endTurn(conversation, ending, (call) => interrupted(call, 'The visitor pressed Stop.'))),
    );
  }

  /** Goes on after a pause or a failure. Calls that have a result are not run again, and a repeated write asks. */
  resume(): void {
    const { turn } = this.conversation;
    if (turn && turn.state !== 'active') this.update((current) => beginTurn(dropUnfinished(current), true));
  }

  /** Asks again for the last reply. The calls before it stay as they are. */
  regenerate(): void {
    const { messages } = this.conversation;
    if (isActive(this.conversation) || !messages.some(({ role }) => role === 'user')) return;
    if (!canRegenerate(this.conversation)) return;
    const last = messages.at(-1)!;
    const isAnswer = last.role === 'assistant' && !last.author && !callsOf(last).length;
    this.update((conversation) =>
      beginTurn(truncate(conversation, messages.length - Number(isAnswer)), true),
    );
  }

  /** Sends a changed message in place of the old one, or after everything if an action followed the old one. */
  edit(messageId: string, text: string, attachments?: Attachment[]): void {
    const index = this.messages.findIndex(({ id }) => id === messageId);
    const old = this.messages[index];
    const message = old?.role === 'user' && userMessage(text, attachments ?? old.attachments);
    if (!message) return;
    this.update((current) => {
      const ended = endTurn(current, undefined, (call) =>
        interrupted(call, 'The visitor changed the request.'),
      );
      return beginTurn(
        append(hasActed(ended.messages.slice(index)) ? ended : truncate(ended, index), message),
        true,
      );
    }, true);
  }

  approve(callId: string, always = false): void {
    const call = lastCalls(this.conversation).find(({ id }) => id === callId);
    if (call?.state !== 'awaiting-approval') return;
    this.update((conversation) => ({
      ...changeCalls(conversation, (open) => open === call && { state: 'queued', approved: true }),
      grants: always && call.canAlways ? [...conversation.grants, grantFor(call.tool!)] : conversation.grants,
    }));
  }

  /** Allows a call and the later ones in its `batch`. */
  approveAll(callId: string): void {
    const call = lastCalls(this.conversation).find(({ id }) => id === callId);
    if (call?.state !== 'awaiting-approval') return;
    const ids = [callId, ...(call.batch ?? [])];
    this.update((conversation) =>
      changeCalls(conversation, ({ id }) => ids.includes(id) && { state: 'queued', approved: true }),
    );
  }

  deny(callId: string): void {
    const denied = errorOutcome('denied', 'The visitor did not allow this call, and it did not run.');
    this.update((conversation) =>
      changeCalls(conversation, (call) => call.id === callId && call.state === 'awaiting-approval' && denied),
    );
  }

  /** Ends one call. The others, and the turn, go on. */
  cancel(callId: string): void {
    const cause = 'The visitor cancelled this call.';
    // What a backend is running is out of our reach.
    const canCancel = ({ state, tool }: ToolCall) =>
      state !== 'streaming' && !(state === 'running' && tool?.backend);
    this.update((conversation) =>
      changeCalls(conversation, (call) => call.id === callId && canCancel(call) && interrupted(call, cause)),
    );
  }

  rate(messageId: string, feedback: Feedback | undefined): void {
    const old = this.messages.find(({ id }) => id === messageId);
    if (old?.role !== 'assistant') return;
    const message = { ...old, feedback };
    this.update((conversation) => replaceMessage(conversation, message));
    this.emit({ type: 'feedback', message, feedback });
  }
}

function truncate(conversation: Conversation, length: number): Conversation {
  const { messages, window } = conversation;
  const start = window.start < length ? window.start : 0;
  const shortenedBefore = Math.min(window.shortenedBefore, length);
  return {
    ...conversation,
    messages: messages.slice(0, length),
    window: { ...window, start, shortenedBefore },
  };
}
