// Times one turn of a feature, as its first use on a page and again.
import { scriptedModel } from '../../dist/lib/testing/index.js';
import { chatPage, serveSite } from '../scripted-site.js';
import { BACKEND_STREAMS } from '../widget/backend-streams.js';
import { END } from '../widget/corpus.js';
import { measure, perform } from '../widget/measure.js';

/** Makes the turn's calls and then answers, in the turn's protocol. It keeps the last request's text. */
function modelFor({ protocol, call, answer = '' }) {
  const text = `${answer}\n\n${END}`;
  const backend = BACKEND_STREAMS.get(protocol);
  const script = scriptedModel(({ messages }) =>
    call && messages.at(-1).role === 'user' ? { calls: [call].flat() } : { text: [text] },
  );
  const model = {
    answer: async (request) => {
      model.lastRequest = await request.clone().text();
      if (!backend) return script.fetch(request);
      const headers = { 'content-type': 'text/event-stream' };
      return new Response(backend.before + backend.delta(text) + backend.after, { headers });
    },
  };
  return model;
}

async function takeTurn(page, { file, drawn }) {
  if (file) {
    await page.locator('input[type=file]').setInputFiles(file);
    await page.locator('[part~=composer] [part~=attachment]').getByText(file.name).waitFor();
    await page.locator('[part~=send]').click();
  } else await perform(page, `await chat.send('Look this up')`);
  if (drawn)
    await page
      .locator(drawn[0])
      .nth(drawn[1] - 1)
      .waitFor({ state: 'attached' });
}

/** A figure counts only if the turn did its work. */
async function check(page, model, { call = [], sent = '' }) {
  const calls = await page.evaluate(() => window.chat.messages.at(-2).calls ?? []);
  if (calls.length !== [call].flat().length || calls.some(({ state }) => state !== 'done'))
    throw new Error(`The calls did not succeed: ${JSON.stringify(calls).slice(0, 500)}`);
  if (!model.lastRequest.includes(sent)) throw new Error(`The model was not sent "${sent}".`);
}

/**
 * The main thread's CPU milliseconds for each of `count` turns on one page, each in a new conversation
 * unless the feature has `earlierTurns`.
 */
export async function timeTurns({ browser, profile }, turn, count) {
  const model = modelFor(turn);
  const pages = {
    '/': chatPage({ ...turn, script: `${turn.script ?? ''} window.isReady = true;` }),
    ...turn.pages,
  };
  const site = await serveSite({ pages, folders: turn.folders, answer: model.answer });
  const page = await browser.newPage();
  try {
    await page.goto(site.origin);
    await page.waitForFunction('window.isReady');
    await page.locator('[part~=input]').waitFor();
    await perform(
      page,
      `for (let n = 0; n < ${turn.earlierTurns ?? 0}; n++) await chat.send('Look this up')`,
    );
    const times = [];
    while (times.length < count) {
      if (!turn.earlierTurns)
        await page.evaluate((history) => {
          window.chat.reset();
          if (history) window.chat.messages = history;
        }, turn.history);
      await page.waitForTimeout(300);
      const context = { page, profile: profile && times.length === count - 1 };
      const { finished, cpu } = await measure(context, () => takeTurn(page, turn), { marker: END });
      if (!finished) throw new Error('The answer was not shown.');
      await check(page, model, turn);
      times.push(cpu);
    }
    return times;
  } finally {
    await page.close();
    site.close();
  }
}
