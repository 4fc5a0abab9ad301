import {
  callsOf,
  type ApprovalReason,
  type Conversation,
  type Json,
  type JsonObject,
} from './conversation.js';
import { mayHaveRun } from './outcomes.js';
import { ruleFor, type Settings } from './settings.js';
import { grantFor, type Tool } from './tool.js';
import { hasForeignUrl } from './foreign-urls.js';
import { holdsUntrusted } from './untrusted.js';
import { isObject } from '../shared/values.js';

export interface Question {
  reason: ApprovalReason;
  canAlways: boolean;
}

/** What the annotations and the site's settings say, apart from anything in the conversation. */
export function standingQuestion(tool: Tool, settings: Settings): Question | undefined {
  const rule = ruleFor(tool, settings);
  const once = (reason: ApprovalReason) => ({ reason, canAlways: false });
  if (tool.consequential) return once('consequential');
  if (rule ? rule !== 'allow' : settings.approval === 'always') return once('policy');
  if (tool.readOnly) return undefined;
  if (tool.hintsDropped) return once('unknown-hints');
  if (rule === 'allow' || settings.approval === 'consequential') return undefined;
  return { reason: 'write', canAlways: true };
}

/** Why the visitor must be asked about a call in the last message, if they must. */
export function questionFor(
  tool: Tool,
  input: JsonObject,
  conversation: Conversation,
  settings: Settings,
  homeOrigins: string[],
): Question | undefined {
  const standing = standingQuestion(tool, settings);
  if (standing && !standing.canAlways) return standing;
  if (!tool.readOnly && isRepeat(tool, input, conversation)) return { reason: 'repeat', canAlways: false };
  if (standing && !conversation.grants.includes(grantFor(tool))) return standing;
  // The model wrote the last message's calls before it saw their results.
  const seen = conversation.messages.slice(conversation.window.start, -1);
  const canDoHarm = !tool.readOnly || tool.foreign || hasForeignUrl(input, homeOrigins);
  return canDoHarm && seen.some(holdsUntrusted) ? { reason: 'untrusted', canAlways: false } : undefined;
}

function isRepeat(tool: Tool, input: JsonObject, { messages, turn }: Conversation): boolean {
  const wanted = canonical(input);
  const last = messages
    .flatMap(callsOf)
    .findLast((call) => call.tool?.key === tool.key && mayHaveRun(call) && canonical(call.input) === wanted);
  return !!last && (last.state === 'outcome-unknown' || !!turn?.redo);
}

const canonical = (value: Json | undefined) =>
  JSON.stringify(value, (_, part: Json) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
