// Scenarios that every widget can run. Each gets a fresh page, and records one row or more.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { answers, END, faults, history, HISTORY_END, paceOf } from './corpus.js';
import { GRACE_MS, measure, snapshot, start } from './measure.js';

export const OURS = 'webmcp-chat';
export const PEERS = ['persona', 'assistant-ui', 'deep-chat'];
/** Not a widget: it reads the stream and draws nothing. */
export const FLOOR = 'transport-only';
/** Deep Chat falls minutes behind on longer answers. `--adapters` runs it anyway. */
const KEEPING_UP = [OURS, 'persona', 'assistant-ui', FLOOR];

/** Loads the adapter, and leaves `mount()` to be called. */
async function prepare({ page, server, adapter }, messages, attributes) {
  await page.goto(`${server.origin}/index.html`);
  if (server.files.has(`/${adapter}.css`)) await page.addStyleTag({ url: `/${adapter}.css` });
  await page.evaluate(
    async ([name, json, attributes]) => {
      const { default: mount } = await import(`/${name}.js`);
      const settings = {
        url: `${location.origin}/v1/chat/completions`,
        history: JSON.parse(json),
        attributes,
      };
      window.mount = async () => (window.send = await mount(document.getElementById('host'), settings));
    },
    [adapter, JSON.stringify(messages), attributes],
  );
}

async function answer(context, name, countTags) {
  const { page, server } = context;
  const signal = AbortSignal.timeout(Math.ceil((answers[name].length / 4) * paceOf(name)) + GRACE_MS);
  const act = () =>
    Promise.all([once(server, 'streamed', { signal }), start(page, `send('answer:${name}')`)]);
  const row = await measure(context, act, { marker: END });
  return { ...row, faults: row.finished ? faults(name, await page.evaluate(snapshot), countTags) : [] };
}

async function mountEmpty(context, attributes) {
  await prepare(context, [], attributes);
  await start(context.page, 'mount()');
  await context.page.waitForFunction('window.send');
  await sleep(500);
}

const streaming = (name, title, adapters = KEEPING_UP) => ({
  name,
  adapters,
  streams: title,
  async run(context) {
    await mountEmpty(context);
    context.record(name, await answer(context, name, context.adapter !== FLOOR));
  },
});

/** The same answer as `mixed10k` or `mixed100k`, over another protocol. */
const overProtocol = (protocol, size) => ({
  name: `${protocol}${size}`,
  adapters: [OURS],
  async run(context) {
    await mountEmpty(context, { protocol, endpoint: `/${protocol}` });
    context.record(`${protocol}${size}`, await answer(context, `mixed${size}`, true));
  },
});

const restoring = (length, adapters) => ({
  name: `history${length}`,
  adapters,
  async run(context) {
    await prepare(context, history(length));
    const row = await measure(context, () => start(context.page, 'mount()'), { marker: HISTORY_END });
    context.record(`restore${length}`, row);
    if (!row.finished) return;
    await sleep(1500);
    context.record(`after${length}`, await answer(context, 'mixed2k', false));
  },
});

/** A long answer that is drawn all at once, as after a page load. */
const whole = (name, answerName) => ({
  name,
  adapters: [OURS],
  async run(context) {
    await prepare(context, [...history(1), { role: 'assistant', content: answers[answerName] }]);
    context.record(name, await measure(context, () => start(context.page, 'mount()'), { marker: END }));
  },
});

export const comparisons = [
  streaming('mixed2k', '2 kB answer', [OURS, ...PEERS, 'smd', FLOOR]),
  streaming('mixed10k', '10 kB answer', [OURS]),
  ...['ai-sdk', 'ag-ui'].flatMap((protocol) => [
    overProtocol(protocol, '10k'),
    overProtocol(protocol, '100k'),
  ]),
  streaming('mixed20k', '20 kB answer'),
  streaming('mixed100k', '100 kB answer'),
  streaming('fence30k', 'one 30 kB code block'),
  streaming('table300', 'one 300-row table'),
  streaming('list500', 'one 500-item list'),
  streaming('deepList', 'a list eight deep'),
  streaming('paragraph', 'one 16 kB paragraph'),
  streaming('scripts', 'Persian, Thai, Japanese and Vietnamese'),
  streaming('slow', '1.2 kB at 20 ms a delta'),
  ...['maths4k', 'maths40k', 'footnotes4k', 'footnotes40k'].map((name) => streaming(name, name, [OURS])),
  whole('whole100k', 'mixed100k'),
  whole('pathological', 'pathological'),
  restoring(1000, [OURS, ...PEERS]),
  restoring(10_000, [OURS]),
];
