import { describe, expect, test } from 'vitest';
import { calls, openChat } from '../support/chat.js';
import { RUNTIMES, useChromium } from '../support/chromium.js';

const TOOLS = `
  tool('cart.add', ({ size }) => ({ added: size }), {
    description: 'Adds an item. The size is small or large, and defaults to small.',
    inputSchema: { type: 'object', properties: {
      size: { type: 'string', enum: ['small', 'large'], default: 'small' },
      code: { type: 'string', pattern: '^[A-Z]{3}$', examples: ['ab1'] } } } });
  tool('broken', () => { throw new Error('boom'); }, reads);
  tool('huge', () => 'x'.repeat(50000), reads);
  tool('hidden', undefined, reads);
  tool('slow', untilAborted, reads);
  tool('outsize', undefined, { inputSchema: { description: 'x'.repeat(200000) } });
  chat.toolPolicy = { hidden: 'hide' };`;

describe.each(RUNTIMES)('the inspector (%s)', (runtime) => {
  const browser = useChromium(runtime);

  async function openInspector(steps = []) {
    const opened = await openChat(browser, TOOLS, steps, {
      attributes: 'open debug from-origins="https://cart.example"',
    });
    await opened.chat.part('inspector').click();
    const row = (name: string) => opened.page.locator(`[data-tool="${name}"]`);
    await row('huge').waitFor();
    return { ...opened, row };
  }

  test('forgets a result that was run by hand when the user changes', async () => {
    const { page, row } = await openInspector();
    await row('cart.add').locator('summary').click();
    await row('cart.add').getByRole('button').click();
    await row('cart.add').getByRole('status').getByText('added').waitFor();
    await page.evaluate(`chat.user = 'b'`);
    await expect.poll(() => row('cart.add').getByRole('status').innerText()).toBe('');
  });

  test('shows the runtime, each tool as the model gets it, and what was left out', async () => {
    const { page, chat, model, row, site } = await openInspector(['Hi.']);
    await page
      .getByText(runtime === 'native' ? "The browser's own WebMCP." : "webmcp-chat's polyfill.")
      .waitFor();
    await page.getByText('"outsize" is left out').waitFor();
    await page.getByText('No tools from https://cart.example').waitFor();
    expect(await row('hidden').textContent()).toContain('Hidden by toolPolicy');
    const text = await row('cart.add').textContent();
    const expected = [
      site.origin,
      'Asks, and',
      'The name is "cart_add"',
      'pattern taken out',
      'No annotations',
    ];
    for (const part of [...expected, 'repeats the choices', 'repeats the default', 'refuses its own example'])
      expect(text).toContain(part);

    await chat.send();
    const sent = model.requests[0].tools.find((tool) => tool.function.name === 'cart_add').function;
    expect(JSON.parse(await row('cart.add').locator('pre').textContent())).toEqual(sent);
  });

  test('says why a tool or a frame is missing', async () => {
    const others = await Promise.all(Array.from({ length: 5 }, () => browser.newSite()));
    const [sandboxed, selfOnly, lazy, missing, inShadow] = others.map(({ origin }) => origin);
    const { page, chat } = await openChat(
      browser,
      `tool('Add to cart'); tool('save', undefined, { annotations: { readOnlyHint: false } });
      holder.attachShadow({ mode: 'open' }).innerHTML = '<iframe src="${inShadow}/"></iframe>';`,
      [],
      {
        attributes: `open debug from-origins="${others.map(({ origin }) => origin).join(' ')}"`,
        body: `<form toolname="contact"></form><div id="holder"></div>
          <script>document.modelContext?.registerTool({ name: 'early', description: 'Early', execute() {} })</script>
          <iframe allow="tools" sandbox="allow-scripts" src="${sandboxed}/"></iframe>
          <iframe allow="tools 'self'" src="${selfOnly}/"></iframe>
          <iframe allow="tools" src="${missing}/nowhere"></iframe>
          <iframe allow="tools" loading="lazy" src="${lazy}/" style="margin-top: 20000px"></iframe>`,
      },
    );
    await chat.part('inspector').click();
    for (const text of [
      'registerTool refused "Add to cart": a name has',
      'The form "contact" needs a tooldescription',
      `${sandboxed}: its sandbox needs allow-same-origin`,
      `${selfOnly}: its <iframe> needs allow="tools", and allow="tools 'self'" does not`,
      `${lazy}: its <iframe> has not loaded yet. Remove loading="lazy"`,
      `${missing}: check that its page loads`,
      `${inShadow}: its <iframe> needs allow="tools".`,
    ])
      await page.getByText(text).waitFor();
    expect(await page.getByText('may have run before').count()).toBe(runtime === 'native' ? 0 : 1);
    expect(await page.locator('[data-tool=save]').textContent()).not.toContain('No annotations');
  });

  test('runs and cancels a tool by hand, with no model', async () => {
    const { model, row } = await openInspector();
    const run = async (name: string, input: string, result: string) => {
      await row(name).evaluate((details) => (details.open = true));
      await row(name).getByRole('textbox').fill(input);
      await row(name).getByRole('button', { name: 'Run' }).click();
      if (name === 'slow') await row(name).getByRole('button', { name: 'Cancel' }).click();
      await row(name).getByRole('status').getByText(result).waitFor();
    };
    await run('cart.add', '{"size": "medium"}', 'size must be one of');
    await run('cart.add', '', '{"added":"small"}');
    await run('slow', '{}', 'cancelled');
    expect(model.requests).toEqual([]);
  });

  test('times requests and calls, and points out a tool that throws or returns too much', async () => {
    const { page, chat, row } = await openInspector([
      { ...calls('broken', 'huge'), usage: { inputTokens: 12, outputTokens: 3 } },
      'Done.',
    ]);
    await chat.send();
    const cells = () =>
      page
        .getByRole('row')
        .evaluateAll((rows) => rows.slice(1).map((tr) => [...tr.cells].map((td) => td.textContent)));
    const ms = expect.stringMatching(/^\d+$/);
    await expect.poll(cells).toEqual([
      ['Model (tools: 4)', 'called tools', ms, '12 in, 3 out'],
      ['broken', 'execution_failed', ms, ''],
      ['huge', 'done', ms, ''],
      ['Model (tools: 4)', 'answered', ms, ''],
    ]);
    expect(await row('broken').textContent()).toContain('It threw');
    expect(await row('huge').textContent()).toContain('50000 characters');
  });
});
