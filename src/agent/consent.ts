import {
  callsOf,
  isSettled,
  type ApprovalReason,
  type Conversation,
  type JsonObject,
  type Question,
} from './conversation.js';
import { mayHaveRun } from './outcomes.js';
import type { Settings } from './settings.js';
import { ruleFor } from './tool-policy.js';
import { grantFor, type Tool } from './tool.js';
import { hasForeignUrl } from './foreign-urls.js';
import { citesUntrusted, holdsUntrusted } from './untrusted.js';
import { canonical } from '../shared/values.js';

/** What the annotations and the site's settings say, apart from anything in the conversation. */
export function standingQuestion(tool: Tool, settings: Settings): Question | undefined {
  if (tool.internal) return undefined;
  const rule = ruleFor(tool, settings);
  const once = (reason: ApprovalReason) => ({ reason, canAlways: false });
  if (tool.consequential) return once('consequential');
  if (rule === 'ask' || (rule !== 'allow' && settings.approval === 'always')) return once('policy');
  // The visitor agrees to a manual form by submitting it.
  if (tool.readOnly || tool.form === 'manual') return undefined;
  if (tool.hintsDropped) return once('unknown-hints');
  if (rule === 'allow' || settings.approval === 'consequential') return undefined;
  return { reason: 'write', canAlways: true };
}

/**
 * All of the conversation counts, since later replies may repeat what has left the model's context.
 * The last message's results do not: the model wrote its calls before it saw them.
 */
const hasReadUntrusted = ({ messages }: Conversation) =>
  messages.slice(0, -1).some(holdsUntrusted) || messages.some(citesUntrusted);

export const askOnce = (reason: ApprovalReason, conversation: Conversation): Question => ({
  reason,
  canAlways: false,
  ...(hasReadUntrusted(conversation) && { afterUntrusted: true }),
});

/** Why the visitor must be asked about a call in the last message, if they must. */
export function questionFor(
  tool: Tool,
  input: JsonObject,
  conversation: Conversation,
  settings: Settings,
  homeOrigins: string[],
  sourceAsks?: ApprovalReason,
): Question | undefined {
  const standing = standingQuestion(tool, settings);
  const once = (reason: ApprovalReason) => askOnce(reason, conversation);

  if (standing?.reason !== 'consequential' && sourceAsks) return once(sourceAsks);
  if (standing && !standing.canAlways) return once(standing.reason);
  if (!tool.readOnly && isRepeat(tool, input, conversation)) return once('repeat');
  if (hasReadUntrusted(conversation) && canDoHarm(tool, input, homeOrigins)) return once('untrusted');
  return conversation.grants.includes(grantFor(tool)) ? undefined : standing;
}

/** Whether a call can change something, or carry data to another origin. */
const canDoHarm = (tool: Tool, input: JsonObject, homeOrigins: string[]) =>
  !tool.internal &&
  (!tool.readOnly || tool.foreign || (!tool.navigates && hasForeignUrl(input, homeOrigins)));

function isRepeat(tool: Tool, input: JsonObject, { messages, turn }: Conversation): boolean {
  const wanted = canonical(input);
  const same = messages
    .flatMap(callsOf)
    .filter(isSettled)
    .filter((call) => call.tool?.key === tool.key && mayHaveRun(call) && canonical(call.input) === wanted);
  // A tool that threw may have done its work first. One that reported an error has said that it did not.
  const isInDoubt = same.at(-1)?.state === 'outcome-unknown' || same.at(-1)?.code === 'execution_failed';
  return isInDoubt || (!!turn?.redo && same.some(({ state }) => state === 'done'));
}
