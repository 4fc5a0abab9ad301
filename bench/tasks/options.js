import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { BUILDS } from './builds.js';
import { HALVES, TASKS } from './tasks.js';

const DEFAULT_FILE = fileURLToPath(new URL('../results-tasks.jsonl', import.meta.url));

/** The values of a comma-separated option, or all that are known if it is absent. */
function choose(option, text, known) {
  const chosen = text?.split(',') ?? known;
  const unknown = chosen.find((value) => !known.includes(value));
  if (unknown !== undefined)
    throw new Error(`--${option} has no "${unknown}". Choose from: ${known.join(', ')}`);
  return chosen;
}

function positive(option, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${option} must be a whole number above 0, not "${text}".`);
  return Number(text);
}

export function readOptions() {
  const { values } = parseArgs({
    options: {
      half: { type: 'string' },
      build: { type: 'string' },
      tasks: { type: 'string' },
      runtime: { type: 'string', default: 'native' },
      'time-limit': { type: 'string', default: '150' },
      'step-limit': { type: 'string', default: '10' },
      file: { type: 'string', default: DEFAULT_FILE },
      resume: { type: 'boolean' },
      report: { type: 'boolean' },
      transcripts: { type: 'boolean' },
    },
  });
  const halves = choose('half', values.half, Object.keys(HALVES));
  const ofHalves = TASKS.filter((task) => halves.includes(task.half));
  const ids = choose(
    'tasks',
    values.tasks,
    ofHalves.map((task) => task.id),
  );
  return {
    // Tasks that start on one page share a prompt's beginning in any build, so together they reuse its cache.
    tasks: ofHalves.filter((task) => ids.includes(task.id)).sort((a, b) => a.page.localeCompare(b.page)),
    builds: choose('build', values.build, Object.keys(BUILDS)),
    runtimes: choose('runtime', values.runtime, ['native', 'polyfill']),
    timeLimit: positive('time-limit', values['time-limit']),
    stepLimit: positive('step-limit', values['step-limit']),
    file: resolve(process.env.INIT_CWD ?? '', values.file),
    resume: values.resume,
    report: values.report,
    transcripts: values.transcripts,
  };
}
