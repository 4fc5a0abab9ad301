/** `read`: the tool `read_page`, and the view of the page that goes with a message. */
import type { PageView, ToolSource } from '../../../agent/source.js';
import { builtinTool, type BuiltinContext, type VisitorPage } from '../builtin.js';
import { readArrival, readMatches, readPart, readScreen } from './reading.js';

export const inPage = {
  view: ({ document }: VisitorPage, view: PageView) =>
    (view === 'screen' ? readScreen : readArrival)(document),
  read: ({ document }: VisitorPage, query: string, part: number) =>
    query ? readMatches(document, query) : readPart(document, part),
};

export function createSource(context: BuiltinContext<typeof inPage>): ToolSource {
  const tool = builtinTool(context.page, {
    name: 'read_page',
    title: 'Read the page',
    description: 'Read the page that the visitor is on. On a long page, give a query or a part.',
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'Words to find on this page' },
        part: { type: 'integer', minimum: 1 },
      },
    },
    viewsPage: true,
  });
  return {
    listSettled: async () => [tool],
    execute(_, input) {
      const { query = '', part = 1 } = input as { query?: string; part?: number };
      return context.inPage('read', query.trim(), part);
    },
    viewPage: (view) => context.inPage('view', view),
  };
}
