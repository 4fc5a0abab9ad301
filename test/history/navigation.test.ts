import { describe, expect, test } from 'vitest';
import { liveText } from '../../src/testing/index.js';
import { calls, chatPage, driveChat, offeredIn, openChat, resultsIn } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const UNASKED = 'approval="consequential"';
const next = chatPage(`tool('there')`, UNASKED);
const elsewhere = { attributes: `open ${UNASKED}`, pages: { '/next': next } };

/** Goes to the next page, uses its tool, and answers, however often a request is lost on the way. */
const traveller = (request) => {
  const made = request.messages.flatMap((message) => message.tool_calls ?? []).length;
  if (made === 1 && !offeredIn(request).includes('there')) return { text: liveText('Waiting') };
  return [calls('go'), calls('there')][made] ?? 'Arrived.';
};

describe.each(RUNTIMES)('a turn goes on in the next page (%s)', (runtime) => {
  const browser = useChromium(runtime);

  test.each([
    [
      'before it returns',
      `() => new Promise(() => (location.href = '/next'))`,
      expect.objectContaining({ code: 'outcome_unknown' }),
    ],
    ['as it returns', `() => ((location.href = '/next'), 'going')`, 'going'],
    ['100 ms later', `() => (setTimeout(() => (location.href = '/next'), 100), 'going')`, 'going'],
  ])('after a tool that navigates %s', async (_, execute, result) => {
    const { chat, model } = await openChat(browser, `tool('go', ${execute})`, traveller, elsewhere);
    await chat.type();
    await chat.shows('Arrived.');
    // The browser's own runtime answers through another process, and can lose a race with a quick page.
    const isLost = runtime === 'native' && resultsIn(model)[0].code === 'outcome_unknown';
    expect(resultsIn(model)).toEqual([isLost ? expect.anything() : result, 'ok']);
    expect(await chat.ran()).toEqual(['go', 'there']);
    expect(await chat.texts()).toEqual(['Hello', 'Arrived.']);
  });

  const SILENT = `const context = document.modelContext, { executeTool } = context;
    context.executeTool = (...args) => new Promise(() => executeTool.apply(context, args).catch(() => {}));`;
  test.each([
    ['', ''],
    [', though the runtime has not answered by then', SILENT],
  ])("with a form's result from the next page's JSON-LD, which a script fills in%s", async (_, script) => {
    const { chat, model } = await openChat(browser, script, [calls(['find', { q: 'tent' }]), 'Found.'], {
      attributes: `open ${UNASKED}`,
      body: '<form toolname="find" tooldescription="Finds" toolautosubmit action="/found"><input name="q"></form>',
      pages: {
        '/found': chatPage(
          `setTimeout(() => (data.textContent = JSON.stringify({ hits: [new URLSearchParams(location.search).get('q')] })), 500)`,
          UNASKED,
          '<script type="application/ld+json" id="data"></script>',
        ),
      },
    });
    await expect.poll(() => chat.read('chat.tools.length')).toBe(1);
    await chat.type();
    await chat.shows('Found.');
    expect(resultsIn(model)).toEqual([{ hits: ['tent'] }]);
  });

  test('after a reload during a write, which is not run again', async () => {
    const { chat, model, page } = await openChat(
      browser,
      `tool('count', untilAborted)`,
      [calls('count'), 'Unsure.'],
      elsewhere,
    );
    await chat.type();
    await page.waitForFunction('window.signals');
    await page.reload();
    await chat.shows('Unsure.');
    await chat.card('outcome-unknown').waitFor();
    expect(resultsIn(model)[0].code).toBe('outcome_unknown');
    expect(await chat.ran()).toEqual(['count']);
  });

  test('after the visitor follows a link in the middle of a reply', async () => {
    const { chat, page } = await openChat(
      browser,
      '',
      [{ text: liveText('See [this](/next) and') }, 'Whole.'],
      elsewhere,
    );
    await chat.type();
    await chat.part('log').getByRole('link').click();
    await chat.shows('Whole.');
    expect(page.url()).toMatch(/\/next$/);
    expect(await chat.texts()).toEqual(['Hello', 'Whole.']);
  });

  test('with a waiting approval that works, a grant, and the untrusted state', async () => {
    const tools = `tool('write'); setTimeout(() => tool('late'), 600);
      tool('reviews', undefined, { annotations: { readOnlyHint: true, untrustedContentHint: true } })`;
    const steps = [calls('write'), calls('late'), calls('write'), calls('reviews'), calls('write')];
    const { chat, page } = await openChat(browser, tools, steps);
    await expect.poll(() => chat.read('chat.tools.length')).toBe(3);
    await chat.type();
    await chat.part('approve-always').click();
    await expect
      .poll(() => chat.read('chat.messages.at(-1).calls[0].name + chat.status'))
      .toBe('lateawaiting-approval');
    await page.reload();
    await chat.part('approve').click();
    await expect.poll(() => chat.read('chat.messages.at(-1).calls[0].reason')).toBe('untrusted');
    await page.reload();
    await chat.reaches('awaiting-approval');
    expect(await chat.ran()).toEqual(['write', 'late', 'write', 'reviews']);
  });
});

describe('a turn that must not go on by itself', () => {
  const browser = useChromium();

  test('one that was left long ago waits for a click', async () => {
    const { chat, model, page, site } = await openChat(browser, '', [{ text: liveText('Half') }, 'Whole.'], {
      pages: { '/plain': 'No chat here' },
    });
    await chat.type();
    await chat.shows('Half');
    await page.goto(`${site.origin}/plain`);
    await page.clock.setSystemTime(Date.now() + 3600_000);
    await page.goto(site.origin);
    await chat.reaches('paused');
    expect(model.requests).toHaveLength(1);
    await chat.part('continue').click();
    await chat.shows('Whole.');
  });

  test('a page that reloads in a loop cannot run up requests', async () => {
    const { chat, model, page } = await openChat(browser, '', () => ({ text: liveText('Half') }));
    await chat.type();
    for (let load = 1; load <= 8; load++) {
      await expect
        .poll(async () => model.requests.length >= load || (await chat.read('chat.status')) === 'paused')
        .toBe(true);
      await page.reload();
    }
    await chat.reaches('paused');
    expect(model.requests).toHaveLength(4);
  });

  test('a tab opened by a script shows the conversation, and cannot approve its call', async () => {
    const { chat, model, page } = await openChat(browser, `tool('write')`, [calls('write'), 'Done.']);
    await chat.type();
    await chat.reaches('awaiting-approval');
    const [popup] = await Promise.all([
      page.waitForEvent('popup'),
      page.evaluate('void open(location.href)'),
    ]);
    const copy = driveChat(popup);
    await copy.card('cancelled').waitFor();
    await copy.part('notice').waitFor();
    expect([await copy.read('chat.status'), await copy.part('approve').count()]).toEqual(['idle', 0]);
    await chat.part('approve').click();
    await chat.shows('Done.');
    expect([await chat.ran(), await copy.ran(), model.requests.length]).toEqual([['write'], [], 2]);
  });

  test('of two tabs that were copied between pages, only one goes on', async () => {
    const { chat, page, site } = await openChat(browser, `tool('write')`, [calls('write')], {
      pages: { '/plain': 'No chat' },
    });
    await chat.type();
    await chat.reaches('awaiting-approval');
    await page.goto(`${site.origin}/plain`);
    const [popup] = await Promise.all([
      page.waitForEvent('popup'),
      page.evaluate(`open('/'); location.href = '/'`),
    ]);
    const states = () =>
      Promise.all([chat, driveChat(popup)].map((tab) => tab.read<string>('chat.messages[1].calls[0].state')));
    await expect
      .poll(async () => (await states()).toSorted((a, b) => (a < b ? -1 : 1)))
      .toEqual(['awaiting-approval', 'cancelled']);
  });
});

describe('a turn outlives its element', () => {
  const browser = useChromium();

  test.each([
    [
      'the body is swapped',
      '',
      `const fresh = document.body.cloneNode(true); fresh.querySelector('webmcp-chat').removeAttribute('open'); document.body.replaceWith(fresh)`,
    ],
    ['the body is swapped', 'history="none"', `document.body.replaceWith(document.body.cloneNode(true))`],
    ['it is moved', '', `document.body.appendChild(document.createElement('div')).append(chat)`],
    ['it is detached for a moment', '', `chat.remove(); setTimeout(() => document.body.append(chat), 100)`],
  ])('when %s in the middle of a reply [%s]', async (_, attributes, change) => {
    const text = liveText('Half');
    const { chat, model, page } = await openChat(browser, '', [{ text }, 'Again.'], { attributes });
    await chat.part('launcher').click();
    await chat.type();
    await chat.shows('Half');
    await chat.part('input').fill('a draft');
    await page.evaluate(`${change}; window.chat = document.querySelector('webmcp-chat') ?? chat; 0`);
    text.write(' and whole.');
    text.end();
    await chat.shows('Half and whole.');
    expect([await chat.part('panel').count(), await chat.part('input').inputValue()]).toEqual([1, 'a draft']);
    await chat.part('input').press('Enter');
    await chat.shows('Again.');
    expect(model.requests).toHaveLength(2);
  });
});
