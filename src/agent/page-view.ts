/** Shows the model the visitor's page without a step of its own: with a message, and with a result that led to a page. */
import { standingQuestion } from './consent.js';
import type { UserMessage } from './conversation.js';
import type { Run } from './run.js';
import type { Execution, PageView, Result, Toolbox } from './source.js';
import { abortable } from '../shared/values.js';

const TIMEOUT = 10_000;

/** Only through a tool that the model could call unasked, so the site's `toolPolicy` and `approval` hold here too. */
async function viewPage(run: Run, toolbox: Toolbox, view: PageView): Promise<Result | undefined> {
  const tool = [...toolbox.tools.values()].find(({ viewsPage }) => viewsPage);
  if (!tool || standingQuestion(tool, run.settings())) return undefined;
  try {
    return await abortable(toolbox.sourceOf(tool).viewPage!(view), AbortSignal.timeout(TIMEOUT));
  } catch (error) {
    console.error('webmcp-chat: the page could not be read.', error);
    return undefined;
  }
}

/** Nothing, if the model still has the same view from an earlier message. */
export async function screenFor(run: Run, toolbox: Toolbox): Promise<UserMessage['screen']> {
  const view = await viewPage(run, toolbox, 'screen');
  const { messages, window } = run.conversation();
  const last = messages
    .slice(Math.max(window.start, window.shortenedBefore))
    .findLast((message) => (message.role === 'user' && message.screen) || message.nextPage);
  const isKnown = last?.role === 'user' && !last.nextPage && last.screen?.text === view?.text;
  return view && !isKnown ? { text: view.text, untrusted: !!view.untrusted } : undefined;
}

export async function addPage(run: Run, toolbox: Toolbox, result: Result): Promise<Execution> {
  const view = await viewPage(run, toolbox, 'arrival');
  if (!view) return result;
  return {
    ...result,
    text: `${result.text}\n${view.text}`,
    untrusted: result.untrusted || view.untrusted,
    parts: result.failed ? result.parts : [...(result.parts ?? []), ...(view.parts ?? [])],
  };
}
