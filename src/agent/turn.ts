import {
  callsOf,
  isOpenHere,
  isSettled,
  type Conversation,
  type Failure,
  type TurnState,
} from './conversation.js';
import { lazy } from '../shared/lazy.js';
import { ProviderError } from './provider.js';
import { questionOf } from './question.js';
import { askModel } from './request.js';
import type { Run } from './run.js';
import { numberSetting } from './settings.js';
import { loadConclusion } from './stream-reply.js';
import { endTurn, hasOpenCalls, isActive, lastCalls } from './transitions.js';
import { messageOf } from '../shared/values.js';

export const loadCalls = lazy(() => import('./calls.js'));

/** Takes an active turn, in whatever state it is, to its end. It never rejects. */
export async function runTurn(run: Run): Promise<void> {
  const end = (ending?: TurnState) => {
    if (!run.signal.aborted) run.update((conversation) => endTurn(conversation, ending));
  };
  try {
    while (!run.signal.aborted && isActive(run.conversation())) {
      const conversation = run.conversation();
      const question = lastCalls(conversation).map(questionOf).find(Boolean);
      if (backendAsks(conversation)) await run.until(() => !backendAsks(run.conversation()));
      else if (lastCalls(conversation).some(isOpenHere)) await (await loadCalls()).runCalls(run);
      else if (question && !hasOpenCalls(conversation)) {
        const { withQuestion } = await loadConclusion();
        run.update((current) => withQuestion(current, question));
      } else if (run.settings().handedOff) end();
      else if (conversation.turn!.steps >= numberSetting(run.settings(), 'maxSteps')) {
        end({ state: 'paused', reason: 'max-steps' });
      } else if (isLooping(conversation)) end({ state: 'paused', reason: 'no-progress' });
      else await askModel(run);
    }
  } catch (error) {
    if (run.signal.aborted) return;
    const failure = failureOf(error);
    // Some browsers cut the stream as soon as a navigation starts. The next page takes the turn from there.
    if (failure.kind === 'network' || failure.kind === 'cut-off') await run.page.whenStaying?.(run.signal);
    const afterCalls = run
      .conversation()
      .messages.slice(-2)
      .some((message) => callsOf(message).length);
    const isStuck = failure.kind === 'empty' && afterCalls;
    end(isStuck ? { state: 'paused', reason: 'no-progress' } : { state: 'failed', failure });
  }
}

const backendAsks = (conversation: Conversation) =>
  lastCalls(conversation).some(({ tool, state }) => tool?.backend && state === 'awaiting-approval');

function failureOf(error: unknown): Failure {
  const kind =
    error instanceof ProviderError ? error.kind : error instanceof TypeError ? 'network' : 'server';
  return { kind, message: messageOf(error) };
}

/** True when each of the last two steps only repeated an earlier step of this turn, results and all. */
function isLooping({ messages, turn }: Conversation): boolean {
  const asked = messages.findLastIndex((message) => message.role === 'user');
  const steps = messages.slice(Math.max(asked + 1, messages.length - turn!.steps)).map(callsOf);
  const isRepeat = (index: number) =>
    steps.slice(0, index).some(
      (earlier) =>
        earlier.length === steps[index]!.length &&
        earlier.every((call, position) => {
          const later = steps[index]![position]!;
          const isSameResult = isSettled(call) && isSettled(later) && call.result === later.result;
          return isSameResult && call.name === later.name && call.arguments === later.arguments;
        }),
    );
  return steps.length > 2 && isRepeat(steps.length - 1) && isRepeat(steps.length - 2);
}
