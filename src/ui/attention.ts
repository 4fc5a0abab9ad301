import { callsOf } from '../agent/conversation.js';
import type { PanelState } from './contract.js';

/** Where the visitor is needed, if anywhere: on the page to submit a form, or in the chat. */
export function attention({ messages, status }: PanelState): 'page' | 'chat' | undefined {
  if (callsOf(messages.at(-1)).some((call) => call.state === 'running' && call.draft)) return 'page';
  return status === 'awaiting-approval' || status === 'error' || status === 'paused' ? 'chat' : undefined;
}
