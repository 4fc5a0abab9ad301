// node bench/widget/report.js [results.jsonl ...] prints each scenario's medians, and a summary, as Markdown.
import { readFileSync } from 'node:fs';
import { median } from './agent-scenarios.js';
import { comparisons, FLOOR, OURS, PEERS } from './comparisons.js';

const paths = process.argv.length > 2 ? process.argv.slice(2) : ['bench/results.jsonl'];
const lines = paths
  .flatMap((path) => readFileSync(path, 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line));
const rows = lines.filter((line) => line.scenario);

const runsOf = (scenario, adapter) =>
  rows.filter((row) => row.scenario === scenario && row.adapter === adapter);
const faultsOf = (runs) => [
  ...new Set(runs.flatMap((run) => [...(run.finished === false ? ['did not finish'] : []), ...run.faults])),
];

function value(scenario, key, adapter = OURS) {
  const values = runsOf(scenario, adapter).flatMap((run) => run[key] ?? []);
  return values.length ? median(values) : NaN;
}

function bestPeer(scenario, key) {
  const figures = PEERS.map((name) => ({ name, figure: value(scenario, key, name) })).filter(
    ({ figure }) => figure >= 0,
  );
  return figures.sort((a, b) => a.figure - b.figure)[0] ?? { figure: NaN };
}

const show = (number, digits = 0) => number.toLocaleString('en', { maximumFractionDigits: digits });
const table = (head, body) =>
  [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const summary = [];
/** A row whose scenarios did not run is left out. */
function addRow(scenarios, title, ours, peer = '', ratio = '', overFloor = '') {
  const runs = scenarios.map((scenario) => runsOf(scenario, OURS));
  if (runs.some(({ length }) => !length)) return;
  summary.push([title, [ours, ...faultsOf(runs.flat())].join('; '), peer, ratio, overFloor]);
}

function againstPeer(title, scenario, key, unit) {
  const ours = value(scenario, key);
  const { name, figure } = bestPeer(scenario, key);
  const amount = (number) => `${show(number, unit === 'kB' ? 1 : 0)} ${unit}`;
  const peer = name ? [`${name}, ${amount(figure)}`, `${show(figure / ours, 1)}×`] : ['', ''];
  const floor = value(scenario, key, FLOOR);
  addRow([scenario], title, amount(ours), ...peer, floor ? `${show(ours / floor, 2)}× ${amount(floor)}` : '');
}

againstPeer('Gzipped, panel closed', 'bytes', 'closed', 'kB');
againstPeer('Gzipped, to the first answer', 'bytes', 'answer', 'kB');
againstPeer('Gzipped, to the first tool call', 'bytes', 'call', 'kB');
addRow(['bytes'], 'Round trips to open the panel', value('bytes', 'trips'));

const streams = comparisons.filter(({ streams, adapters }) => streams && adapters.length > 1);
for (const { name, streams: title } of streams) {
  const paints = value(name, 'paints');
  againstPeer(`CPU, ${title} (${show(paints)} paints/s)`, name, 'cpu', 'ms');
}
againstPeer('CPU, restoring 1,000 messages', 'restore1000', 'cpu', 'ms');
againstPeer('CPU, 2 kB answer after them', 'after1000', 'cpu', 'ms');

for (const protocol of ['ai-sdk', 'ag-ui']) {
  const ratio = value(`${protocol}10k`, 'cpu') / value('mixed10k', 'cpu');
  addRow(
    [`${protocol}10k`, 'mixed10k'],
    `CPU, 10 kB answer over ${protocol}`,
    `${show(ratio, 2)}× Chat Completions`,
  );
}

function longestTask(title, scenarios) {
  const [worst] = scenarios
    .filter((name) => value(name, 'longest') >= 0)
    .sort((a, b) => value(b, 'longest') - value(a, 'longest'));
  if (!worst) return;
  addRow([worst], `${title} (${worst})`, `${show(value(worst, 'longest'))} ms`);
}

const measured = [...new Set(rows.map(({ scenario }) => scenario))];
longestTask(
  'Longest task, while streaming',
  streams.map(({ name }) => name),
);
// The tasks of the churning page are its own.
longestTask(
  'Longest task, in any scenario',
  measured.filter((name) => !name.startsWith('churn')),
);

for (const [title, small, large] of [
  ['reply (10 to 100 kB)', 'mixed10k', 'mixed100k'],
  ['reply over ai-sdk', 'ai-sdk10k', 'ai-sdk100k'],
  ['reply over ag-ui', 'ag-ui10k', 'ag-ui100k'],
  ['maths (4 to 40 kB)', 'maths4k', 'maths40k'],
  ['footnotes (13 to 130)', 'footnotes4k', 'footnotes40k'],
  ['history (1,000 to 10,000), restoring', 'restore1000', 'restore10000'],
  ['history (1,000 to 10,000), answering', 'after1000', 'after10000'],
  ['tools (200 to 2,000)', 'tools200', 'tools2000'],
]) {
  const [cpu, heap] = ['cpu', 'heapMB'].map((key) => value(large, key) / value(small, key));
  addRow([small, large], `Ten times the ${title}`, `${show(cpu, 1)}× CPU, ${show(heap, 1)}× heap`);
}

for (const [runtime, name] of [
  ['polyfill', 'overhead'],
  ['native', 'overheadNative'],
]) {
  const [gap, bare] = ['gap', 'bare'].map((key) => value(name, key));
  const figure = `${show(gap - bare, 1)} ms over ${show(bare, 1)} ms bare`;
  addRow([name], `Read-only call to the next request, 200 tools, ${runtime}`, figure);
}

const [first, last] = ['turnsTo50', 'turnsTo200'].map((name) => (key) => show(value(name, key), 1));
const growth = `heap ${first('heapMB')} to ${last('heapMB')} MB; 50 turns cost ${first('cpu')}, then ${last('cpu')} ms`;
addRow(['turnsTo50', 'turnsTo200'], 'From turn 50 to turn 200', growth);
const churn = `${show(value('churn', 'cpu'))} ms, against ${show(value('churnAlone', 'cpu'))} ms without`;
addRow(['churn', 'churnAlone'], 'CPU of a churning page with the polyfill', churn);

const KEYS = [
  'cpu',
  'layout',
  'style',
  'longest',
  'frames',
  'paints',
  'lag',
  'gap',
  'nodes',
  'heapMB',
  'load',
];
const details = measured.flatMap((scenario) =>
  [...new Set(rows.filter((row) => row.scenario === scenario).map(({ adapter }) => adapter))].map(
    (adapter) => {
      const figures = KEYS.map((key) => value(scenario, key, adapter)).map((figure) =>
        figure >= 0 ? show(figure, 1) : '',
      );
      const runs = runsOf(scenario, adapter);
      return [scenario, adapter, runs.length, ...figures, faultsOf(runs).join('; ')];
    },
  ),
);

console.log(
  table(
    ['Scenario', 'Widget', 'Runs', ...KEYS, 'Faults'],
    details.filter(([scenario]) => scenario !== 'bytes'),
  ),
);
console.log(`\n${table(['Measure', OURS, 'Best peer', 'Ratio', 'Against reading alone'], summary)}\n`);
for (const setting of new Set(lines.flatMap((line) => line.setting ?? []))) console.log(setting);
