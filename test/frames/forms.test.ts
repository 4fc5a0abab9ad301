import { describe, expect, test } from 'vitest';
import { calls, chatPage, openChat, resultsIn } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

describe.each(RUNTIMES)('a form that the visitor submits (%s)', (runtime) => {
  const browser = useChromium(runtime);

  async function fillForm(context = {}) {
    const opened = await openChat(
      browser,
      `form.onsubmit = (event) => { event.preventDefault(); event.respondWith(Promise.resolve('Sent to ' + form.elements.email.value)); }`,
      [calls(['subscribe', { email: 'a@shop.example' }]), 'Done.'],
      {
        attributes: 'open approval="consequential" tool-timeout="600"',
        body: '<form id="form" toolname="subscribe" tooldescription="Subscribes"><input name="email"><button id="go">Go</button></form>',
        context,
      },
    );
    await expect.poll(() => opened.chat.read('chat.tools.map((tool) => tool.form)')).toEqual(['manual']);
    await opened.chat.type();
    await expect.poll(() => opened.page.locator('[name=email]').inputValue()).toBe('a@shop.example');
    return opened;
  }

  test('is uncovered on a phone, and does not time out', async () => {
    const { page, chat, model } = await fillForm({ viewport: { width: 375, height: 667 } });
    await page.waitForTimeout(1500);
    expect(await chat.read('chat.status')).toBe('running');
    await page.locator('#go').click();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual(['Sent to a@shop.example']);
  });

  test('says so on its card, and can be cancelled', async () => {
    const { chat, model } = await fillForm();
    expect(await chat.card('running').textContent()).toMatch(/form.*submit/is);
    await chat.part('cancel').click();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual([expect.objectContaining({ code: 'cancelled' })]);
  });
});

describe.each(RUNTIMES)('a form that submits itself (%s)', (runtime) => {
  const browser = useChromium(runtime);
  const ORDER = calls(['order', { item: 'tent' }]);

  async function order(script: string, steps, method = 'post') {
    const opened = await openChat(browser, script, steps, {
      attributes: 'open approval="consequential"',
      body: `<dialog open><form id="form" method="${method}" toolname="order" tooldescription="Orders" toolautosubmit>
        <input name="item"><button>Go</button></form></dialog>`,
    });
    await expect.poll(() => opened.chat.read('chat.tools.length')).toBe(1);
    await opened.page.evaluate(`void chat.send('Order it')`);
    return opened;
  }

  test.each([
    '',
    `event.respondWith(new Promise((resolve) => setTimeout(resolve, 100, 'Sent'))); form.reset()`,
  ])('is not sent again unasked when its page gives no result [%s]', async (rest) => {
    const script = `window.posts = 0; form.onsubmit = (event) => { event.preventDefault(); posts++; ${rest} }`;
    const { chat, model } = await order(script, [ORDER, ORDER]);
    await chat.reaches('awaiting-approval');
    expect([await chat.read('posts'), resultsIn(model)[0].code]).toEqual([1, 'outcome_unknown']);
  });

  test('with method="dialog" does not wait for a next page', async () => {
    const { chat, model } = await order('', [ORDER, 'Done.'], 'dialog');
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual([{ submitted: true }]);
  });
});

describe.each(RUNTIMES)('forms as sites write them (%s)', (runtime) => {
  const browser = useChromium(runtime);
  const ANSWER = `form.onsubmit = (event) => { event.preventDefault(); event.respondWith?.(Promise.resolve(window.answer ??= String(new URLSearchParams(new FormData(form))))); };`;

  async function callForm(attributes: string, fields: string, input: object, script = ANSWER) {
    const opened = await openChat(browser, script, [calls(['save', input]), 'Done.', 'Done.'], {
      attributes: 'open approval="consequential"',
      body: `<form id="form" toolname="save" tooldescription="Saves" ${attributes}>${fields}</form>`,
      pages: { '/saved': '<script type="application/ld+json">{ "saved": true }</script>' },
    });
    await expect.poll(() => opened.chat.read('chat.tools.length')).toBe(1);
    await opened.chat.type();
    return opened;
  }

  test("boxes that are marked as React's get one click for each change, and others get none", async () => {
    const fields =
      '<input type="checkbox" name="share" checked><input type="radio" name="ship" value="free"><input type="checkbox" name="plain"><button>Go</button>';
    const script = `form.share._valueTracker = form.ship._valueTracker = {}; window.answer = []; form.onclick = ({ target }) => answer.push(target.name + ' ' + target.checked); ${ANSWER}`;
    const { chat, model } = await callForm(
      'toolautosubmit',
      fields,
      { share: false, ship: 'free', plain: true },
      script,
    );
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual([['share false', 'ship true']]);
  });

  test('one whose button aims at a frame is answered from there', async () => {
    const fields = '<button formtarget="side">Go</button><iframe name="side"></iframe>';
    const { chat, model } = await callForm('toolautosubmit action="/saved"', fields, {}, '');
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual([{ saved: true }]);
  });

  test('one that changes as it is filled in is never said to have been sent', async () => {
    const fields = `<input type="checkbox" name="gift" onchange="form.note.disabled = false"><input name="note" disabled><button id="go">Go</button>`;
    const { chat, model, page } = await callForm('', fields, { gift: true });
    if (runtime !== 'native') {
      await expect
        .poll(() => chat.read('Object.keys(chat.tools[0].inputSchema.properties)'))
        .toContain('note');
      await page.locator('#go').click();
    }
    await chat.shows('Done.');
    expect(JSON.stringify(resultsIn(model))).toMatch(runtime === 'native' ? /waits on the page/ : /gift=on/);
  });

  // Native submits this one twice, first without the text.
  if (runtime !== 'native')
    test('one that submits on a change has every value by then', async () => {
      const fields =
        '<select name="sort" onchange="form.requestSubmit()"><option>a<option>b</select><input name="q"><button>Go</button>';
      const { chat, model } = await callForm('toolautosubmit', fields, { sort: 'b', q: 'tent' });
      await chat.shows('Done.');
      expect(resultsIn(model)).toEqual(['sort=b&q=tent']);
    });
});

describe("a polyfill that works as that of Google's demos does", () => {
  const browser = useChromium();
  // It keeps annotations as they were written, imitates the submit event, and never reports a navigation.
  const RUNTIME = `<script>
    const tools = (window.__webmcp_registered_tools = new Map([['book', { name: 'book', description: 'Books' }]]));
    document.modelContext = Object.assign(new EventTarget(), {
      async registerTool(tool) { if (!tool.name) throw new Error('No name'); tools.set(tool.name, tool); },
      getTools: async () => [...tools.values()].map(({ name, description, annotations }) => ({ name, description, annotations, window, origin })),
      executeTool: async ({ name }, input) => name !== 'book' ? tools.get(name).execute(input)
        : new Promise(() => form.dispatchEvent(new Event('submit', { cancelable: true, bubbles: true }))),
    });
  </script>`;
  const FORM = `<form id="form" action="/booked" toolname="book" toolautosubmit onsubmit="event.preventDefault(); this.submit()"></form>`;
  const attributes = 'open approval="consequential"';

  test('is believed about consequentialHint', async () => {
    const script = `tool('plain'); tool('write', undefined, { annotations: { readOnlyHint: false } }); tool('pay', undefined, { annotations: { consequentialHint: true } })`;
    const { chat } = await openChat(browser, script, [calls('plain', 'write', 'pay')], {
      attributes,
      body: RUNTIME,
    });
    await chat.type();
    await chat.reaches('awaiting-approval');
    expect(await chat.ran()).toEqual(['plain', 'write']);
  });

  test('gives the JSON-LD of the page that a form leads to', async () => {
    const booked = chatPage(
      '',
      attributes,
      `${RUNTIME}<script type="application/ld+json">{ "table": 4 }</script>`,
    );
    const { chat, model } = await openChat(browser, '', [calls('book'), 'Done.'], {
      attributes,
      body: RUNTIME + FORM,
      pages: { '/booked': booked },
    });
    await chat.type();
    await chat.shows('Done.');
    expect(resultsIn(model)).toEqual([{ table: 4 }]);
  });
});
