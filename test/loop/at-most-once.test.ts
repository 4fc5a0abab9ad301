import { describe, expect, test } from 'vitest';
import { calls, chatPage, driveChat, openChat, resultsIn, toolPage } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const attributes = 'open approval="consequential"';
const REPEAT = 'This may already have been done once.';
const DOUBT = 'This may have happened';

describe.each(RUNTIMES)('what a call did is known (%s)', (runtime) => {
  const browser = useChromium(runtime);

  test('a result that is not plain JSON is read for what it is', async () => {
    const values = {
      big: '({ orderId: 12345678901234567890n })',
      map: `new Map([['sizes', new Set([41, 42])]])`,
      blob: `new Blob(['abc'], { type: 'text/csv' })`,
      half: `'Thanks \\ud83d'`,
      empty: '({})',
      response: 'Response.json({ id: 7 })',
      circular: '((value = {}) => (value.self = value))()',
      error: `new Error('Card declined')`,
      refused: `new Response('', { status: 503 })`,
    };
    const script = Object.entries(values).map(([name, value]) => `tool('${name}', async () => ${value});`);
    const steps = [...Object.keys(values).map((name) => calls(name)), 'Done.', 'Done.'];
    const { chat, model } = await openChat(browser, script.join('\n'), steps, { attributes });
    await chat.send();
    expect(resultsIn(model)).toEqual([
      { orderId: '12345678901234567890' },
      { sizes: [41, 42] },
      { fileType: 'text/csv', bytes: 3 },
      'Thanks \ufffd',
      {},
      { id: 7 },
      'The tool ran, but its result cannot be written as JSON.',
      { code: 'execution_failed', error: 'error failed: Card declined' },
      { code: 'execution_failed', error: 'refused failed: HTTP 503' },
    ]);
  });

  test('other agents get a result as the runtime gives it, from a frozen tool or a class too', async () => {
    const { chat } = await openChat(
      browser,
      `class Counter { #count = 4; get name() { return 'count' + this.#count; } description = 'Counts'; execute() { return new Map(); } }
      await document.modelContext.registerTool(Object.freeze(new Counter()));
      const [handle] = await document.modelContext.getTools();
      window.seen = [handle.name, await document.modelContext.executeTool(handle, {})];`,
      [],
    );
    await expect.poll(() => chat.read('window.seen')).toEqual(['count4', '{}']);
  });

  test.each([['({ orderId: 1n })'], [`new Error('Declined')`], [`{ throw new Error('After the order') }`]])(
    "a frame's write that gives %s is not repeated unasked",
    async (body) => {
      const { chat } = await openChat(browser, '', [calls('order'), calls('order')], {
        attributes,
        body: '<iframe src="/frame"></iframe>',
        pages: { '/frame': toolPage(`tool('order', () => ${body})`) },
      });
      await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
      await chat.type();
      await chat.shows(REPEAT);
      expect(await chat.ran()).toEqual(['order']);
      expect(await chat.card('done').count()).toBe(0);
    },
  );

  test('after Retry, a repeated write asks', async () => {
    const steps = [
      calls('order'),
      Response.json({ error: { message: 'No' } }, { status: 400 }),
      calls('order'),
    ];
    const { chat } = await openChat(browser, `tool('order')`, steps, { attributes });
    await chat.type();
    await chat.part('retry').click();
    await chat.shows(REPEAT);
    expect(await chat.ran()).toEqual(['order']);
  });

  test('a tool that navigates as it returns keeps its result', async () => {
    const script = `tool('next', async ({ step }) => { await 0; location.assign('/?step=' + step); return 'step ' + step; })`;
    const numbers = [1, 2, 3, 4, 5, 6];
    const steps = [...numbers.map((step) => calls(['next', { step }])), 'Done.'];
    const { chat, model } = await openChat(browser, script, steps, { attributes });
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual(numbers.map((step) => `step ${step}`));
  });

  test.each([
    ['a read-only call', `tool('wait', untilAborted, reads)`, ''],
    [
      'a form that was never submitted',
      '',
      '<form toolname="wait" tooldescription="Write"><button>Send</button></form>',
    ],
  ])('a reload during %s raises no alarm', async (_, script, body) => {
    const { chat, model, page } = await openChat(browser, script, [calls('wait'), 'Done.'], {
      attributes,
      body,
    });
    await chat.type();
    await expect
      .poll(() => chat.read('window.signals?.length || chat.messages[1]?.calls[0].draft'))
      .toBeTruthy();
    await page.reload();
    await chat.shows('Done.');
    expect(resultsIn(model)[0].code).toBe('cancelled');
    expect(await chat.part('log').innerText()).not.toContain(DOUBT);
  });

  test('an approval that was never given raises no alarm in a new tab', async () => {
    const pages = { '/': chatPage(`tool('order'); tool('pay');`, 'open history="device"') };
    const { chat, page } = await openChat(browser, '', [calls('order', 'pay')], { pages });
    await chat.type();
    await chat.reaches('awaiting-approval');
    const tab = await page.context().newPage();
    const copy = driveChat(tab);
    await expect
      .poll(async () => {
        await tab.goto(page.url());
        await copy.part('input').waitFor();
        return copy.read('chat.messages[1]?.calls.map((call) => call.state)');
      })
      .toEqual(['cancelled', 'cancelled']);
    expect(await copy.part('log').innerText()).not.toContain(DOUBT);
  });
});
