import { readdirSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scriptedModel } from '../../src/testing/index.js';
import { ENGINES, useEngine } from '../support/engines.js';
import { html, startSite } from '../support/site.js';

const PAGE = html(`<webmcp-chat endpoint="/api/chat"></webmcp-chat>
  <script type="module">
    document.modelContext.registerTool({
      name: 'hours', description: 'Opening hours.', annotations: { readOnlyHint: true }, execute: () => '9 to 5',
    });
  </script>`);

describe.each(ENGINES)('$name', (engine) => {
  const open = useEngine(engine);

  test('a turn outlasts a failed download of the code for replies, and then a busy model', async () => {
    const model = scriptedModel([
      new Response(null, { status: 503 }),
      { calls: [{ name: 'hours' }] },
      '9 to 5.',
    ]);
    const site = await startSite({ pages: { '/': PAGE }, model });
    onTestFinished(() => site.close());
    const chunk = readdirSync('dist/chunks').find((name) => name.startsWith('replies-'));
    let downloads = 0;
    site.pages[`/webmcp-chat/chunks/${chunk}`] = () =>
      downloads++ ? undefined : new Response(null, { status: 503 });

    const page = await open(site.origin);
    const answer = await page.evaluate(async () => {
      const chat = document.querySelector('webmcp-chat');
      await chat.send('When are you open?');
      return chat.messages.at(-1).content;
    });
    expect([answer, downloads, model.refusals]).toEqual(['9 to 5.', 2, []]);
  });
});
