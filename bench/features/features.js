// What is timed. `setUp` gives a page, and what the visitor and the scripted model do in one turn on it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { times } from '../widget/corpus.js';
import * as inputs from './inputs.js';

const call = (name, input = {}) => ({ name, arguments: input });
const trusted = (body) => `<div data-webmcp-chat="trusted">${body}</div>`;
const registering = (tools) =>
  `for (const tool of ${JSON.stringify(tools)}) await document.modelContext.registerTool({ ...tool, execute: () => 'Found.' });`;

/** Runs `webmcp-chat index` on a generated site, and gives the index's folder and the command's milliseconds. */
function buildIndex(scratch, pages) {
  const folder = join(scratch, `site-${pages}`);
  inputs.writeSite(folder, pages);
  const startedAt = performance.now();
  execFileSync(process.execPath, ['dist/lib/server/cli.js', 'index', folder], { stdio: 'pipe' });
  return { index: join(folder, 'site-index'), time: performance.now() - startedAt };
}

const formFeature = (name, unit, size, makeBody) => ({
  name,
  unit,
  size,
  setUp: (count) => ({
    attributes: 'builtin-tools="forms"',
    body: trusted(makeBody(count)),
    call: call('fill_save_form', { note: 'Leave it at the door' }),
  }),
});

const protocolFeature = (protocol) => ({
  name: `request-${protocol}`,
  unit: 'messages',
  size: 200,
  setUp: (count) => ({ protocol, attributes: `protocol="${protocol}"`, history: inputs.chatHistory(count) }),
});

export const FEATURES = [
  { name: 'plain-turn', unit: 'words', size: 10, setUp: (count) => ({ answer: inputs.words(0, count) }) },
  {
    name: 'page-tools',
    unit: 'tools',
    size: 300,
    setUp: (count) => ({ script: registering(inputs.toolDefinitions(count)), call: call('look_up_0') }),
  },
  {
    name: 'site-tools',
    unit: 'tools',
    size: 500,
    setUp(count) {
      const tools = inputs.toolDefinitions(count);
      return {
        attributes: 'site-tools="/site-tools.json"',
        pages: {
          '/site-tools.json': JSON.stringify(tools.map((tool, n) => ({ ...tool, page: `/${n || ''}` }))),
        },
        script: registering(tools.slice(0, 1)),
        call: call('look_up_0'),
      };
    },
  },
  {
    name: 'read-page',
    unit: 'sections',
    size: 200,
    setUp: (count) => ({
      attributes: 'builtin-tools="read"',
      body: inputs.article(count),
      call: call('read_page', { query: inputs.words(7, 2) }),
    }),
  },
  {
    name: 'open-link',
    unit: 'sections',
    size: 200,
    setUp: (count) => ({
      attributes: 'builtin-tools="navigate"',
      body: inputs.article(count),
      call: call('open_link', { link: '#s7' }),
    }),
  },
  formFeature('long-form', 'fields', 80, inputs.longForm),
  formFeature('many-forms', 'forms', 100, inputs.productForms),
  {
    name: 'index-site',
    unit: 'pages',
    size: 200,
    time: (count, { scratch }) => buildIndex(scratch, count).time,
  },
  {
    name: 'search-site',
    unit: 'pages',
    size: 200,
    setUp: (count, { scratch }) => ({
      attributes: 'site-index="/site-index/"',
      folders: { '/site-index/': buildIndex(scratch, count).index },
      call: call('search_site', { query: inputs.words(7, 3) }),
    }),
  },
  ...['chat-completions', 'ai-sdk', 'ag-ui'].map(protocolFeature),
  {
    name: 'many-calls',
    unit: 'calls',
    size: 12,
    setUp: (count) => ({
      script: registering(inputs.toolDefinitions(1)),
      call: times(count, (n) => call('look_up_0', { id0: `${n}` })),
    }),
  },
  {
    name: 'long-chat',
    unit: 'earlier turns',
    size: 25,
    setUp: (count) => ({
      script: registering(inputs.toolDefinitions(1)),
      call: call('look_up_0'),
      earlierTurns: count,
    }),
  },
  {
    name: 'pdf',
    unit: 'pages',
    size: 10,
    async setUp(count, { browser }) {
      const page = await browser.newPage();
      await page.setContent(inputs.report(count));
      const buffer = await page.pdf().finally(() => page.close());
      return { file: { name: 'report.pdf', mimeType: 'application/pdf', buffer }, sent: `Page ${count - 1}` };
    },
  },
  {
    name: 'csv',
    unit: 'rows',
    size: 450,
    setUp: (count) => ({
      file: { name: 'orders.csv', mimeType: 'text/csv', buffer: Buffer.from(inputs.csv(count)) },
      sent: `n${count - 1},`,
    }),
  },
  {
    name: 'maths',
    unit: 'formulas',
    size: 20,
    setUp: (count) => ({ answer: inputs.formulas(count / 2), drawn: ['math', count] }),
  },
];
