import { describe, expect, onTestFinished, test } from 'vitest';
import { calls, chatPage, resultsIn } from '../support/chat.js';
import { ENGINES, useEngine } from '../support/engines.js';
import { startSite } from '../support/site.js';

const attributes = 'open builtin-tools="read navigate"';
const RETURNS = `<h1 id="top">Returns</h1><table><tr><td>Days<td>30</table><pre>a\n  b</pre>
  <p style="position:absolute;clip:rect(0 0 0 0)">SECRET<p style="clip-path:inset(50%)">SECRET
  <p style="height:0;overflow:hidden">SECRET<p style="color:white">SECRET</p>
  <details><summary>More</summary>SECRET</details><input type="password" value="SECRET">`;

describe.each(ENGINES)('$name', (engine) => {
  const open = useEngine(engine);

  test('a link is followed, and only what shows on its page is read', async () => {
    const site = await startSite();
    onTestFinished(() => site.close());
    site.pages['/'] = chatPage('', attributes, '<a href="/returns">Returns</a>');
    site.pages['/returns'] = chatPage('', attributes, RETURNS);
    site.model.add(calls(['open_link', { link: 'Returns' }]), 'Done.');
    const page = await open(site.origin);
    await page.evaluate(() => void chat.send('Hello'));
    await expect.poll(() => page.evaluate(() => chat.messages.at(-1)?.content).catch(String)).toBe('Done.');
    expect(resultsIn(site.model)).toEqual([
      'Opened.\nPage: Test site (/returns)\n# Returns (#top)\nDays | 30\na\n  b\nMore (collapsed)\n{password: not read}',
    ]);
  });
});
