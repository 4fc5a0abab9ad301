/** The list under an answer of the actions that did not happen. In doubt, an action is listed. */
import { isObject, parseJson, type Json } from '../shared/values.js';
import { isSettled, type Conversation, type ToolCall } from './conversation.js';
import { unfinishedActions } from './not-done.js';
import { statusOf } from './outcomes.js';

export type NotDonePart = {
  type: 'not-done';
  actions: {
    name: string;
    title: string;
    /** Its arguments, to tell calls of one tool apart. */
    detail: string;
    status: Status;
  }[];
};
type Status = 'failed' | 'denied' | 'cancelled' | 'skipped';

const MAX_DETAIL = 200;

/** The words of each value inside `value`. A number is one word, with its sign and fraction. */
const wordsIn = (value: Json | undefined): string[][] =>
  typeof value === 'object' || value === undefined
    ? Object.values(value ?? {}).flatMap(wordsIn)
    : [`${value}`.toLowerCase().match(/[\p{L}\p{M}]+|(?:^-)?\p{N}+(?:[.,]\p{N}+)*/gu) ?? []];

const isWithin = (words: string[], others: string[]) => words.every((word) => others.includes(word));

/**
 * Whether `later` asks for all that `earlier` did. It may add values, and spell one with more or fewer words, as
 * "42" for "EU 42". Any other value may be another item: boots do not make up for a tent.
 */
function mends(later: ToolCall, earlier: ToolCall): boolean {
  const [now, before] = [later, earlier].map((call) => parseJson(call.arguments));
  if (!isObject(before)) return true;
  const wasInvalid = isSettled(earlier) && earlier.code === 'invalid_arguments';
  return Object.entries(before).every(([name, old]) => {
    const value = isObject(now) ? now[name] : undefined;
    // As 2 for "two".
    if (wasInvalid && typeof value === 'number' && typeof old === 'string') return true;
    const candidates = wordsIn(value ?? now).filter((words) => words.length);
    return wordsIn(old).every(
      (words) => !words.length || candidates.some((each) => isWithin(words, each) || isWithin(each, words)),
    );
  });
}

function detailOf(call: ToolCall): string {
  const written = parseJson(call.arguments);
  const values = isObject(written) ? Object.values(written) : [];
  return values
    .filter((value) => typeof value === 'string' || Number.isSafeInteger(value))
    .map(String)
    .join(', ')
    .slice(0, MAX_DETAIL)
    .toWellFormed();
}

export function notDonePart(conversation: Conversation): NotDonePart | undefined {
  const actions = unfinishedActions(conversation, mends).map((call) => ({
    name: call.tool?.name ?? call.name,
    title: call.tool?.title ?? '',
    detail: detailOf(call),
    status: statusOf(call) as Status,
  }));
  return actions.length ? { type: 'not-done', actions } : undefined;
}
