import { describe, expect, test } from 'vitest';
import { scriptedModel } from '../../src/testing/index.js';
import { calls, driveChat, offeredIn, resultsIn, TOOL_HELPER } from '../support/chat.js';
import { useChromium } from '../support/chromium.js';
import { html } from '../support/site.js';
import { BACKENDS, serverTools } from './backends.js';
import { RECIPES, tagFor } from './recipes.js';

const browser = useChromium();

test('each recipe is under 20 lines', () => {
  expect(Math.max(...RECIPES.map(({ text }) => text.split('\n').length))).toBeLessThan(20);
});

describe.each(BACKENDS)('$protocol', ({ protocol, route }) => {
  async function open(steps, whileRunning = async () => {}) {
    const model = scriptedModel(steps);
    const ran: string[] = [];
    const tools = serverTools((name) => (ran.push(name), whileRunning()));
    const { page, site } = await browser.open({
      pages: {
        '/': html(`${tagFor(protocol)}<script type="module">
          window.chat = document.querySelector('webmcp-chat');
          chat.open = true;
          ${TOOL_HELPER}
          tool('add_note', () => 'noted');</script>`),
        '/api/agent': route(model, tools),
      },
    });
    const requests = () => site.requested.filter((path) => path === '/api/agent').length;
    return { page, chat: driveChat(page), model, ran, requests };
  }

  test("one turn uses the backend's tool and the page's, across a page load, and each runs once", async () => {
    const { page, chat, model, ran } = await open([
      { reasoning: 'It is late.', text: 'I will refund it.', ...calls(['refund', { order: 7 }]) },
      calls(['add_note', {}]),
      'All done.',
      'You are welcome.',
    ]);
    await chat.type('Refund order 7');
    await chat.card('awaiting-approval').waitFor();
    expect(await chat.card('done').innerText()).toMatch(/Refund\s+Finished/);
    expect(await chat.part('reasoning').count()).toBe(1);
    await page.reload();
    await chat.part('approve').click();
    await chat.shows('All done.');
    await chat.reaches('idle');
    expect(await chat.part('regenerate').count()).toBe(0);

    await chat.send('Thanks');
    expect(await chat.texts()).toEqual([
      'Refund order 7',
      'I will refund it.',
      'All done.',
      'Thanks',
      'You are welcome.',
    ]);
    expect([ran, await chat.ran()]).toEqual([['refund'], ['add_note']]);
    expect(offeredIn(model.requests[0]).sort()).toEqual(['add_note', 'refund', 'transfer']);
    expect(resultsIn(model)).toEqual([{ receipt: 'refund-1' }, 'noted']);
    expect(await chat.part('regenerate').count()).toBe(1);
  });

  test("the backend's approvals are asked here, and hold across a page load", async () => {
    const { page, chat, ran } = await open([
      calls(['transfer', { euros: 40 }]),
      'Not sent.',
      calls(['transfer', { euros: 30 }]),
      'Sent.',
    ]);
    await chat.type('Send 40');
    expect(await chat.card('awaiting-approval').innerText()).toMatch(/Euros\s+40/);
    await chat.part('deny').click();
    await chat.shows('Not sent.');
    await chat.reaches('idle');
    await chat.type('Send 30');
    await chat.reaches('awaiting-approval');
    await page.reload();
    await chat.part('approve').waitFor();
    expect(ran).toEqual([]);
    await chat.part('approve').click();
    await chat.shows('Sent.');
    await chat.card('done').waitFor();
    expect([ran, await chat.card('denied').count()]).toEqual([['transfer'], 1]);
  });

  test('a page load while the backend acts asks the visitor, and the model learns of the doubt', async () => {
    const { page, chat, model, ran, requests } = await open(
      [calls('refund'), 'Please check.'],
      () => new Promise(() => {}),
    );
    await chat.type('Refund it');
    await chat.card('running').waitFor();
    await page.reload();
    await chat.card('outcome-unknown').waitFor();
    expect(await chat.part('paused').innerText()).toContain('may already have acted');
    expect(requests()).toBe(1);
    await chat.part('continue').click();
    await chat.shows('Please check.');
    expect(resultsIn(model)).toMatchObject([{ code: 'outcome_unknown' }]);
    expect(ran).toEqual(['refund']);
  });

  test('an error after an action is shown, and Retry goes on from its result', async () => {
    const refusal = Response.json({ error: { message: 'No.' } }, { status: 400 });
    const { chat, model, ran, requests } = await open([calls('refund'), refusal, 'Refunded.']);
    await chat.send('Refund it');
    await chat.part('error').waitFor();
    await chat.card('done').waitFor();
    expect(requests()).toBe(1);
    await chat.part('retry').click();
    await chat.shows('Refunded.');
    expect([ran, resultsIn(model)]).toEqual([['refund'], [{ receipt: 'refund-1' }]]);
  });
});
