import { describe, expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { calls, offeredIn, openChat, resultsIn } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const UNASKED = { attributes: 'open approval="consequential"' };

describe.each(RUNTIMES)('running calls (%s)', (runtime) => {
  const browser = useChromium(runtime);

  test('a call times out though the chat sits in a modal dialog', async () => {
    const { chat, model } = await openChat(
      browser,
      `tool('slow', untilAborted, reads); box.append(chat); box.showModal()`,
      [calls('slow'), 'Done.'],
      { attributes: 'mode="inline" tool-timeout="300"', body: '<dialog id="box"></dialog>' },
    );
    await chat.send();
    expect(resultsIn(model)[0].code).toBe('timeout');
  });

  test('read-only neighbours run side by side, and a write runs alone in its place', async () => {
    const { chat } = await openChat(
      browser,
      `window.log = [];
      const step = (name) => async () => { log.push('+' + name); await new Promise((r) => setTimeout(r, 150)); log.push('-' + name); };
      tool('a', step('a'), reads); tool('b', step('b'), reads); tool('w', step('w')); tool('v', step('v'));`,
      [calls('a', 'b', 'w', 'v', 'a'), 'Done.'],
      UNASKED,
    );
    await chat.send();
    expect(await chat.read('log.join(" ")')).toBe('+a +b -a -b +w -w +v -v +a -a');
  });

  test('cancelling one call aborts its signal and leaves the other running', async () => {
    const { chat, model, page } = await openChat(
      browser,
      `tool('slow', untilAborted, reads);
      tool('other', (_, { signal }) => new Promise((resolve) => { window.otherSignal = signal; window.finish = resolve; }), reads)`,
      [calls('slow', 'other'), 'Done.'],
    );
    await chat.type();
    await page.waitForFunction('window.signals && window.finish');
    await chat.part('cancel').first().click();
    await expect.poll(() => chat.read('[signals[0].aborted, otherSignal.aborted]')).toEqual([true, false]);
    await page.evaluate(`finish('kept')`);
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual([expect.objectContaining({ code: 'cancelled' }), 'kept']);
  });

  test('Stop during a write leaves its outcome unknown, and the next message still works', async () => {
    const { chat, model, page } = await openChat(
      browser,
      `tool('write', untilAborted); tool('next')`,
      [calls('write', 'next'), calls('write')],
      UNASKED,
    );
    await chat.type();
    await page.waitForFunction('window.signals');
    await chat.part('stop').click();
    await expect.poll(() => chat.read('signals[0].aborted')).toBe(true);
    await chat.card('outcome-unknown').waitFor();
    await chat.type('Again');
    // The model may try again, but not without the visitor.
    await chat.reaches('awaiting-approval');
    expect(resultsIn(model).map(({ code }) => code)).toEqual(['outcome_unknown', 'cancelled']);
    expect(await chat.ran()).toEqual(['write']);
  });

  test('Stop hangs up on the model and keeps what had arrived', async () => {
    const text = liveText();
    const { chat, model } = await openChat(browser, '', [{ text }, 'Fine.']);
    const turn = chat.send();
    text.write('Half a');
    await chat.shows('Half a');
    await chat.part('stop').click();
    await turn;
    await expect.poll(() => model.hangUps.length).toBe(1);
    await chat.send('Next');
    expect(await chat.texts()).toEqual(['Hello', 'Half a', 'Next', 'Fine.']);
  });

  test("a call times out even if it ignores its signal, but not while the site's dialog asks the visitor", async () => {
    const { chat, model, page } = await openChat(
      browser,
      `tool('deaf', () => new Promise(() => {}), reads); tool('hangs', untilAborted);
      tool('confirms', () => new Promise((resolve) => { dialog.showModal(); dialog.onclose = () => resolve('confirmed'); }))`,
      [calls('deaf'), calls('hangs'), calls('confirms'), 'Done.'],
      { attributes: `${UNASKED.attributes} tool-timeout="500"`, body: '<dialog id="dialog">Sure?</dialog>' },
    );
    const turn = chat.send();
    await page.locator('#dialog').waitFor();
    await page.waitForTimeout(1200);
    await page.keyboard.press('Escape');
    await turn;
    const [deaf, hangs, confirms] = resultsIn(model);
    expect([deaf.code, hangs.code, confirms]).toEqual(['timeout', 'timeout', 'confirmed']);
    expect(hangs.error).toContain('may or may not');
    expect(await chat.read('signals[0].aborted')).toBe(true);
  });

  test('at max-steps the turn pauses, and Continue goes on', async () => {
    const steps = [1, 2, 3].map((page) => calls(['look', { page }]));
    const { chat, model } = await openChat(browser, `tool('look', undefined, reads)`, [...steps, 'Done.'], {
      attributes: 'open max-steps="2"',
    });
    await chat.send();
    expect([await chat.read('chat.status'), model.requests.length]).toEqual(['paused', 2]);
    await chat.part('continue').click();
    await chat.shows('Done.');
  });

  test.each([
    ['the same call', () => calls('look'), 3],
    ['an empty step', ({ messages }) => (messages.at(-1).role === 'tool' ? '' : calls('look')), 2],
  ])('a model that answers each result with %s is paused', async (_, step, requests) => {
    const { chat, model } = await openChat(browser, `tool('look', undefined, reads)`, step);
    await chat.send();
    await chat.part('continue').waitFor();
    expect(model.requests).toHaveLength(requests);
  });

  test('a message sent during a turn gets a turn of its own, in order', async () => {
    const { chat, page } = await openChat(browser, '', ['One.', 'Two.', 'Three.']);
    const seen = await page.evaluate(
      `Promise.all(['1', '2', '3'].map((text) => chat.send(text).then(() => chat.messages.map((m) => m.content))))`,
    );
    expect(await chat.texts()).toEqual(['1', 'One.', '2', 'Two.', '3', 'Three.']);
    expect(seen.map((texts) => texts.findLast((text) => text.endsWith('.')))).toEqual([
      'One.',
      'Two.',
      'Three.',
    ]);
  });

  test.each(['a call', "the visitor's click"])(
    "after %s changes the route, the model gets the new route's tools",
    async (who) => {
      const { chat, model, page } = await openChat(
        browser,
        `window.route = () => { history.pushState(null, '', '/cart'); leave(); setTimeout(() => tool('checkout'), 200); };
      const leave = tool('go', route, reads);`,
        who === 'a call' ? [calls('go'), 'Done.'] : ['Done.'],
      );
      await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
      await page.evaluate(`${who === 'a call' ? '' : 'route();'} chat.send('Hello')`);
      expect(offeredIn(model.requests.at(-1))).toEqual(['checkout']);
    },
  );

  test('when the provider reports an overflow, the request shrinks and the transcript stays whole', async () => {
    const overflow = () =>
      Response.json({ error: { message: 'Too long', code: 'context_length_exceeded' } }, { status: 400 });
    const { chat, model } = await openChat(
      browser,
      `chat.messages = Array.from({ length: 100 }, (_, i) => ({ role: i % 2 ? 'assistant' : 'user', content: i + 'x'.repeat(500) }))`,
      (request) => (JSON.stringify(request).length > 12_000 ? overflow() : 'Fits.'),
    );
    await chat.send();
    const tries = model.requests.length;
    await chat.send('Again');
    expect(tries).toBeGreaterThan(1);
    expect(model.requests).toHaveLength(tries + 1);
    expect(await chat.texts()).toHaveLength(104);
  });
});
