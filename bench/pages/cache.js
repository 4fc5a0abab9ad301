// The input of a five-page task that a prefix cache cannot reuse. The model is scripted.
import { chromium } from 'playwright';
import { scriptedModel } from '../../dist/lib/testing/index.js';
import { chromiumOptions } from '../../scripts/chromium.js';
import { printTable, serveSite } from '../scripted-site.js';
import { OWN_TOOLS, PATHS, runTurn, travelSite } from './travel-site.js';

const CHARACTERS_PER_TOKEN = 4;
const RESULT_LENGTHS = [200, 1000, 4000];

const WANTED = PATHS.flatMap((page) => OWN_TOOLS[page].slice(0, 2).map(({ name }) => ({ name, page })));

/** Calls the task's next tool if it is offered, and otherwise opens the page that has it. */
function nextStep({ messages, tools }) {
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  const next = WANTED.find(({ name }) => !results.some((result) => result.includes(`${name} found`)));
  if (!next) return 'Done.';
  const isOffered = tools.some((tool) => tool.function.name === next.name);
  return { calls: [isOffered ? { name: next.name } : { name: 'open_page', arguments: { page: next.page } }] };
}

/** Providers put the tools before the messages. */
const promptOf = ({ tools, messages }) =>
  [...tools, ...messages].map((part) => JSON.stringify(part)).join('');

function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function countTokens(requests) {
  const prompts = requests.map(promptOf);
  const fresh = prompts.map(
    (prompt, index) =>
      prompt.length - Math.max(0, ...prompts.slice(0, index).map((earlier) => sharedLength(prompt, earlier))),
  );
  const tokens = (lengths) => Math.round(lengths.reduce((sum, each) => sum + each) / CHARACTERS_PER_TOKEN);
  return { all: tokens(prompts.map(({ length }) => length)), fresh: tokens(fresh) };
}

/** Each share is of the first setup's figure. */
export async function measureCache(setups) {
  const rows = [['Characters in a result', 'Build', 'Requests', 'Input tokens', 'Not reusable', 'Share']];
  const browser = await chromium.launch(chromiumOptions());
  try {
    for (const resultLength of RESULT_LENGTHS) {
      let baseline;
      for (const { name, dist, ...settings } of setups) {
        const model = scriptedModel(nextStep);
        const site = await serveSite({
          pages: travelSite({ ...settings, resultLength }),
          answer: model.fetch,
          dist,
        });
        await runTurn(browser, site.origin, PATHS.at(-1)).finally(() => site.close());
        const { all, fresh } = countTokens(model.requests);
        baseline ??= fresh;
        rows.push([resultLength, name, model.requests.length, all, fresh, (fresh / baseline).toFixed(2)]);
      }
    }
  } finally {
    await browser.close();
  }
  printTable(rows);
}
