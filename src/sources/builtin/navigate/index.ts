/** `navigate`: the tool `open_link`. */
import { callsOf, isSettled, type ApprovalReason, type Message } from '../../../agent/conversation.js';
import type { Execution, ToolSource } from '../../../agent/source.js';
import { validate } from '../../../shared/validation/validate.js';
import { loadOf } from '../../page/page-load.js';
import { hasTypedInput } from '../../page/typed-input.js';
import { builtinTool, type BuiltinContext, type VisitorPage } from '../builtin.js';
import { stop, stoppable, stopSignal } from '../stopping.js';
import { findDestination, type Destination } from './destination.js';
import { statusWhenDrawn, travel, type Arrival } from './travel.js';

/** What the visitor approves: the model's words, and the address that they were found to mean. */
type Input = { link: string; url: string };

function reasonToAsk(page: Document, { kind, isPlain }: Destination): ApprovalReason | undefined {
  if (!isPlain) return 'address';
  return kind === 'page' && hasTypedInput(page) ? 'typed-input' : undefined;
}

export const inPage = {
  stop,

  async inspect({ document }: VisitorPage, link: string, indexed: string[]) {
    const found = await findDestination(document, link, indexed, stopSignal());
    if (!found) return undefined;
    return { url: found.url.href, ask: reasonToAsk(document, found) };
  },

  /** The page may have changed since `inspect`. Then nothing is opened that would have needed another answer. */
  async go(page: VisitorPage, { link, url }: Input, isApproved: boolean): Promise<Arrival | 'changed'> {
    const found = await findDestination(page.document, link, [url], stopSignal());
    return found?.url.href === url && (isApproved || !reasonToAsk(page.document, found))
      ? travel(page, found)
      : 'changed';
  },

  /** The HTTP status of a page that has just loaded, once it is drawn. Nothing if the link did not lead to it. */
  loaded: ({ document }: VisitorPage) =>
    loadOf(document).isReloadOrBack
      ? undefined
      : statusWhenDrawn(document, () => document.readyState !== 'loading'),
};

/** The pages that this conversation's tools have named as sources, such as search results. */
const indexedIn = (messages: readonly Message[]) =>
  messages
    .flatMap(callsOf)
    .flatMap((call) => (isSettled(call) && !call.tool?.foreign && call.parts) || [])
    .flatMap(({ type, url }) =>
      type === 'source' && typeof url === 'string' && URL.canParse(url, 'https://a') ? url : [],
    );

const result = (text: string, failed: boolean, withPage = false): Execution => ({
  type: 'result',
  text,
  failed,
  withPage,
});

const RESULTS: Record<Arrival | 'changed', Execution> = {
  unknown: { type: 'lost', cause: 'The link was clicked, and the page gave no answer.' },
  opened: result('Opened.', false, true),
  stayed: result('The link was followed, but the visitor is still on the same page.', false, true),
  'new-tab': result('Opened in a new tab, which you cannot read.', false),
  blocked: result('The browser blocked the new tab. Give the visitor the link instead.', true),
  changed: result('The page changed before the link was followed. Nothing was opened.', true),
};

const NO_SUCH_LINK = 'This page has no such link. Give the exact text of a [link] on it, or an http address.';

export function createSource(context: BuiltinContext<typeof inPage>): ToolSource {
  const tool = builtinTool(context.page, {
    name: 'open_link',
    title: 'Open a link',
    description: 'Open a [link], to read that page and to use its forms.',
    inputSchema: {
      type: 'object',
      properties: {
        link: { type: 'string', description: 'The text of a [link] on this page, or an address' },
      },
      required: ['link'],
    },
    navigates: true,
  });
  return {
    listSettled: async () => [tool],

    async validate(_, written, messages, signal) {
      const checked = validate(tool.inputSchema, written);
      if (checked.issues.length) return checked;
      const link = (checked.input.link as string).trim();
      const found = await stoppable(context, signal, () =>
        context.inPage('inspect', link, indexedIn(messages)),
      );
      if (!found) return { input: written, issues: [{ path: '/link', message: NO_SUCH_LINK }] };
      return { input: { link, url: found.url }, issues: [], ask: found.ask };
    },

    async depart(_, input, isApproved, signal) {
      const arrival = await stoppable(context, signal, () =>
        context.inPage('go', input as Input, isApproved),
      );
      return RESULTS[arrival];
    },

    async execute() {
      const status = await context.inPage('loaded');
      if (status === undefined)
        return { type: 'lost', cause: 'The visitor reloaded or went back before the link had opened.' };
      return status >= 400 ? result(`The site answered with HTTP ${status}.`, true, true) : RESULTS.opened;
    },
  };
}
