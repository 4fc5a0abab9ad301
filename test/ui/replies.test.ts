import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ENGINES, useEngine } from '../support/engines.js';
import { startSite } from '../support/site.js';
import { stagePages } from './stage.js';
import { busy, call, reply, STATES, user } from './states.js';

let site;
beforeAll(async () => {
  const headers = { 'content-security-policy': "default-src 'self'" };
  site = await startSite({ pages: await stagePages(), headers });
});
afterAll(() => site.close());

/** Runs in the page. */
function addHelpers() {
  window.all = (selector) => [...root.querySelectorAll(selector)];
  window.settle = async () => {
    for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
  };
  /** The characters of an element, from left to right as they are laid out. */
  window.leftToRight = (element) => {
    const characters = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());)
      for (let at = 0; at < node.length; at++) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        const box = [...range.getClientRects()].find(({ width }) => width > 0);
        if (box && node.data[at].trim()) characters.push([box.left, node.data[at]]);
      }
    return characters.sort(([a], [b]) => a - b).reduce((text, [, character]) => text + character, '');
  };
}

describe.each(ENGINES.filter(({ native }) => !native))('$name', (engine) => {
  const openPage = useEngine(engine);

  async function open(state, shows = '.prose') {
    const page = await openPage(site.origin);
    await expect.poll(() => page.evaluate(() => 'show' in window)).toBe(true);
    await page.evaluate(addHelpers);
    await page.evaluate((given) => show(given), state);
    await expect.poll(() => page.evaluate((selector) => all(selector).length, shows)).toBeGreaterThan(0);
    await page.evaluate(() =>
      Promise.all(
        all('[part=panel]')[0]
          .getAnimations()
          .map((each) => each.finished),
      ).then(settle),
    );
    return page;
  }
  const replying = (text) => ({ messages: [reply(text)] });

  test('lists keep their numbers, and definitions, footnotes and long links show', async () => {
    const url = `https://shop.example/?q=${'a'.repeat(4500)}`;
    const page = await open(
      replying(`1. Ann\n2. Bob\n\n1. Cy[^1]\n2. Di\n\n[Email]: help@shop.example\n\n[^1]: [Terms](${url})`),
    );
    expect(
      await page.evaluate(() => [
        all('.prose li').map(({ value }) => value || 1),
        all('.prose a').map(({ href }) => href),
        all('sup').length,
      ]),
    ).toEqual([[1, 2, 1, 2], ['mailto:help@shop.example', url], 2]);
  });

  test('maths is typeset by a library that loads for it alone, and TeX makes no links, images or styles', async () => {
    site.requested.length = 0;
    const page = await open(replying('It costs $5 or $10.'));
    expect(site.requested.filter((path) => path.includes('math'))).toEqual([]);

    const refused = [
      String.raw`\href{javascript:alert(1)}{a}`,
      String.raw`\includegraphics{/account/logout}`,
      String.raw`\style{position:fixed}{a}`,
      String.raw`\class{choices}{a}`,
      String.raw`\eqref{a}`,
      String.raw`\def\a{\a\a}\a`,
      String.raw`\frac{1`,
    ].map((tex) => `\\(${tex}\\)`);
    const formulas = String.raw`\( \frac{90}{4} \) $\text{<img src=x>}$ $$20% + x^2$$`;
    await page.evaluate((state) => show(state), replying([formulas, ...refused].join('\n\n')));
    await expect.poll(() => page.evaluate(() => all('math').length)).toBe(3);
    const seen = await page.evaluate(() => {
      const [above, below] = all('mfrac > *').map((part) => part.getBoundingClientRect());
      return {
        isStacked: above.bottom <= below.top,
        texts: all('.math').map(({ textContent }) => textContent.replaceAll('\xa0', ' ')),
        others: all('.prose :is(a, img, [href])').length,
      };
    });
    expect(seen).toEqual({ isStacked: true, texts: ['904', '<img src=x>', '20%+x2', ...refused], others: 0 });
    expect(site.requested.filter((path) => path.includes('math'))).toHaveLength(1);
  });

  test('columns of sentences stay readable, and the table scrolls sideways', async () => {
    const page = await open(STATES['wide table'].state);
    const seen = await page.evaluate(() => {
      const [table] = all('.table');
      const widths = all('tbody tr:first-child td').map((cell) => cell.offsetWidth);
      return { narrowest: Math.min(...widths.slice(1)), scrolls: table.scrollWidth > table.clientWidth };
    });
    expect(seen.narrowest).toBeGreaterThan(150);
    expect(seen.scrolls).toBe(true);
  });

  test('the copy button lies above the code', async () => {
    const page = await open(replying(`\`\`\`\n${'long '.repeat(40)}\n\`\`\``), '.code [part=copy]');
    const [button, code] = await page.evaluate(() =>
      ['.code [part=copy]', '.lines'].map((selector) => all(selector)[0].getBoundingClientRect().toJSON()),
    );
    expect(button.bottom).toBeLessThanOrEqual(code.top);
  });

  const lines = (count, make) => Array.from({ length: count }, (_, n) => make(n));
  const WORDS = 'with quite a few more words in it';
  test.each([
    [
      'a table',
      'tr',
      '| A | B |\n|-|-|\n',
      lines(60, (n) => `| Row ${n}${n > 45 ? ` ${WORDS} ${WORDS}` : ''} | Text ${WORDS} |\n`),
    ],
    ['a list', 'li', '', lines(60, (n) => `- Item ${n} ${WORDS}\n${n > 45 ? '\n' : ''}`)],
    ['code', '.lines', '```\n', lines(60, (n) => `line ${n} ${WORDS} ${WORDS}\n`)],
  ])('the line being read stays in place while %s grows', async (_, selector, start, rows) => {
    const last = reply(start + rows.slice(0, 40).join(''), { unfinished: 'streaming' });
    const page = await open({ ...busy('streaming'), messages: [last] });
    const drift = await page.evaluate(
      async (message, more, lineSelector) => {
        const [log] = all('[part=log]');
        log.scrollTop = -200;
        await settle();
        const top = (element) => element.getBoundingClientRect().top;
        const line = all(`.prose ${lineSelector}`).findLast((each) => top(each) <= top(log) + 48);
        const before = top(line);
        let furthest = 0;
        for (const row of more) {
          show({ messages: [(message = { ...message, content: message.content + row })] });
          await settle();
          furthest = Math.max(furthest, Math.abs(top(line) - before));
        }
        return furthest;
      },
      last,
      rows.slice(40),
      selector,
    );
    expect(drift).toBeLessThan(3);
  });

  test('a reply goes on after a translator has replaced its text nodes', async () => {
    const first = reply('One two', { unfinished: 'streaming' });
    const page = await open({ ...busy('streaming'), messages: [first] });
    const text = await page.evaluate((message) => {
      all('.prose p')[0].firstChild.replaceWith(
        Object.assign(document.createElement('font'), { textContent: 'Eins zwei' }),
      );
      show({ messages: [{ ...message, content: 'One two three' }] });
      return all('.prose')[0].textContent;
    }, first);
    expect(text).toBe('One two three');
  });

  test('Persian that starts with a brand runs right to left, and its numbers left to right', async () => {
    const page = await open(STATES['persian numbers'].state, '[part=approve]');
    const seen = await page.evaluate(() => ({
      directions: all('.bubble, .prose :is(ul, table), .prose li p').map(
        (each) => getComputedStyle(each).direction,
      ),
      lines: all('.bubble, .prose li, .prose td, .value').map(leftToRight).join('\n'),
      marks: all('mark').length,
    }));
    expect(seen.directions).toEqual(Array(5).fill('rtl'));
    expect(seen.lines.match(/Nike$/gm)).toHaveLength(3);
    expect(seen.lines.match(/\+982188776655/g)).toHaveLength(3);
    expect(seen.lines.match(/-5/g)).toHaveLength(3);
    expect(seen.marks).toBe(0);
  });

  test("numbers are written in the page's language", async () => {
    const calls = lines(4, () => call('look', 'done'));
    const page = await open({ lang: 'fa', messages: [user('سلام'), reply('', { calls })] }, '.run');
    await expect.poll(() => page.evaluate(() => all('.run')[0].textContent)).toContain('۴');
    await page.evaluate(() =>
      show({ lang: 'de_DE', conversationId: 'next', draft: { text: 'a'.repeat(100_001), files: [] } }),
    );
    await page.evaluate(() => all('[part=send]')[0].click());
    expect(await page.evaluate(() => all('[part=warning]')[0].textContent)).toContain('100.000');
  });
});
