import { lazy } from '../shared/lazy.js';
import { fitHistory, totalSize } from './context-window.js';
import type { PageLocation } from './conversation.js';
import { systemMessage } from './model-messages.js';
import { definitionsOf, isLarge } from './offer.js';
import { ProviderError, type FunctionDefinition } from './provider.js';
import type { Run } from './run.js';
import { numberSetting } from './settings.js';
import type { Toolbox } from './source.js';
import { loadConclusion, streamReply } from './stream-reply.js';
import type { Tool } from './tool.js';
import { listTools } from './toolbox.js';
import { dropUnfinished, replaceMessage } from './transitions.js';

const MAX_SHRINKS = 6;

const loadBackend = lazy(() => import('./backend.js'));

/** Writes the date and the page into a new message once, so that history is never rewritten. */
async function addContext(run: Run, toolbox: Toolbox, page: PageLocation | undefined) {
  const { describePage, instructions = '' } = run.settings();
  run.update((current) => (current.instructions === undefined ? { ...current, instructions } : current));
  const message = run.conversation().messages.at(-1);
  if (message?.role !== 'user' || message.context !== undefined) return;
  const tips = [...toolbox.tools.values()].flatMap(({ tip }) => tip ?? []);
  const description = [(await describePage?.()) ?? '', ...tips].join('\n');
  const mayView = [...toolbox.tools.values()].some((tool) => tool.viewsPage);
  const screen = mayView && (await (await import('./page-view.js')).screenFor(run, toolbox));
  run.update((conversation) => {
    const isChanged = instructions && instructions !== conversation.instructions;
    const change = isChanged ? `\nThe site's instructions now: ${instructions}` : '';
    return replaceMessage(conversation, {
      ...message,
      page,
      context: description + change,
      ...(screen && { screen }),
    });
  });
}

/** A new chat cannot cure an overflow that is mostly tools, so the failure names the largest for the site's owner. */
function toolsTooLarge(definitions: FunctionDefinition[], messagesSize: number): ProviderError | undefined {
  const sizes = definitions.map((definition) => JSON.stringify(definition).length);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total <= messagesSize) return undefined;
  const largest = definitions[sizes.indexOf(Math.max(...sizes))]!.name;
  return new ProviderError(
    'setup',
    `This page's tools (${total} characters) do not fit the model's context. The largest is "${largest}".`,
  );
}

/** Tells the model, after the last message, that the visitor is no longer on that message's page. */
function notePageChange(run: Run, page: PageLocation | undefined) {
  const last = run.conversation().messages.at(-1);
  const told = last?.nextPage ?? last?.page;
  if (!last || !page || !told || (page.path === told.path && page.title === told.title)) return;
  run.update((conversation) => replaceMessage(conversation, { ...last, nextPage: page }));
}

/** One step: lists the tools, fits the history to the budget, and streams the model's reply. */
export async function askModel(run: Run): Promise<void> {
  const { provider } = run.settings();
  if (!provider) throw new ProviderError('setup', 'Set the endpoint attribute or the provider property.');
  const toolbox = await listTools(run);
  const { tools } = toolbox;
  const page = await run.page.locate?.();
  await addContext(run, toolbox, page);
  notePageChange(run, page);
  // These go first, so that a prompt cache still has them on the next page.
  const isSiteWide = (tool: Tool) => !!(toolbox.advertised(tool).page || (tool.builtin && !tool.form));
  const offer = isLarge(tools)
    ? await (await import('./catalogue.js')).selectOffer(run, toolbox)
    : [...tools].sort(([, a], [, b]) => +isSiteWide(b) - +isSiteWide(a));
  const definitions = definitionsOf(offer.map(([name, tool]) => [name, toolbox.advertised(tool)]));
  if (offer.some(([, tool]) => tool.untrustedDefinition))
    run.update((current) => replaceMessage(current, { ...current.messages.at(-1)!, untrustedTools: true }));

  // Counted before it is sent, so that page loads cannot run up requests.
  run.update((current) => ({ ...current, turn: { ...current.turn!, steps: current.turn!.steps + 1 } }));
  const backend = provider.actsByItself ? await loadBackend() : undefined;
  await (backend ? backend.recordRequest(run) : run.saved());

  const original = run.conversation().window;
  const fit = (window: typeof original) => {
    const budget = Math.min(window.budget ?? Infinity, numberSetting(run.settings(), 'contextBudget'));
    return fitHistory(run.conversation(), window, budget);
  };
  let { window, history, byMessage } = fit(original);
  for (let shrinks = 0; ; shrinks++) {
    run.update((current) => (current.window === window ? current : { ...current, window }));
    const messages = [systemMessage(run.conversation().instructions), ...history];
    run.emit({ type: 'request', tools: definitions });
    try {
      const thread = backend && { thread: backend.threadOf(run.conversation(), byMessage) };
      const request = { messages, tools: definitions, signal: run.signal, ...thread };
      if (backend) return await backend.streamSteps(run, provider, request, tools, page);
      const reply = await streamReply(run, provider, request, tools, page);
      return await (await loadConclusion()).concludeReply(run, reply, tools);
    } catch (error) {
      if (!(error instanceof ProviderError && error.kind === 'overflow')) throw error;
      const size = totalSize(history);
      const budget = Math.floor(size * 0.6);
      if (backend) {
        // The visitor's retry gets the shorter history.
        run.update((current) => ({ ...current, window: { ...window, budget } }));
        throw error;
      }
      run.update(dropUnfinished);
      ({ window, history, byMessage } = fit({ ...window, budget }));
      if (shrinks < MAX_SHRINKS && totalSize(history) < size) continue;
      // Shrinking did not help, so the history was not the cause and need not be given up.
      run.update((current) => ({ ...current, window: original }));
      throw toolsTooLarge(definitions, totalSize(messages)) ?? error;
    }
  }
}
