import { callsOf, isSettled, type Message, type ToolCall } from './conversation.js';
import { toolAnswered } from './outcomes.js';

export const hasUntrustedResult = (call: ToolCall): boolean =>
  isSettled(call) && toolAnswered(call) && !!(call.untrusted || call.tool?.untrusted || call.tool?.foreign);

/** The provider read other sites before the model wrote this reply. */
export const citesUntrusted = (message: Message): boolean => !!message.parts?.some((part) => part.untrusted);

export const holdsUntrusted = (message: Message): boolean =>
  !!message.untrustedTools ||
  (message.role === 'user'
    ? !!(message.attachments?.length || message.screen?.untrusted)
    : callsOf(message).some(hasUntrustedResult));
