import { afterEach, describe, expect, test, vi } from 'vitest';
import { draw, html, mount, stream, BASE } from './test-support.js';

afterEach(() => {
  document.getSelection().removeAllRanges();
  document.body.replaceChildren();
  vi.restoreAllMocks();
});

describe('structure', () => {
  test('draws emphasis, code and line breaks', () => {
    expect(html(draw('# Hi\n\n**a** *b* ~~c~~ `<d>`\nnext\n\n---'))).toBe(
      '<h1>Hi</h1><p><strong>a</strong> <em>b</em> <del>c</del> <code>&lt;d&gt;</code><br>next</p><hr>',
    );
  });

  test('draws nested, ordered and loose lists', () => {
    expect(html(draw('3. a\n   - b\n\n4. c'))).toBe(
      '<ol class="loose" start="3"><li><p>a</p><ul><li><p>b</p></li></ul></li><li value="4"><p>c</p></li></ol>',
    );
  });

  test.each(['150.', '2019. That is when we opened.'])('draws %j as a number, not a list', (text) => {
    expect(html(stream(text, 1))).toBe(`<p>${text}</p>`);
  });

  test('keeps the numbers of a list as written, unless they are all the same', () => {
    const values = (text) => [...draw(text).querySelectorAll('li')].map((item) => item.getAttribute('value'));
    expect(values('3. März\n15. April\n2. Mai')).toEqual([null, '15', '2']);
    expect(values('1. a\n1. b')).toEqual([null, null]);
    expect(values('1. Ann\n2. Bob\n\n1. Cy\n2. Di')).toEqual([null, '2', '1', '2']);
    expect(values('1. one\n2. two\n'.repeat(200)).slice(1)).toEqual(
      Array.from({ length: 399 }, (_, n) => (n % 2 ? '1' : '2')),
    );
  });

  test('loses no cell of a row that has too many, and breaks lines in a cell', () => {
    const { children } = draw(
      '| a | b |\n|-|-|\n| x | y | $40 |\n| `p|q` | one<br>two `<br>` |',
    ).querySelector('tbody');
    expect([...children].map((row) => [...row.children].map((cell) => cell.innerHTML))).toEqual([
      ['x', 'y | $40'],
      ['<code>p|q</code>', 'one<br>two <code>&lt;br&gt;</code>'],
    ]);
  });

  test('shows numbered sources, and the address of a blocked image that has no text', () => {
    expect(draw('[1]: https://a.example/x').textContent).toBe('1: https://a.example/x');
    expect(draw('![](https://a.example/x.png)').textContent).toBe('https://a.example/x.png');
  });

  test('keeps emphasis that ends inside a word, and ordinary escapes', () => {
    expect(html(draw('the *n*th, \\\\n or \\\\ here'))).toBe('<p>the <em>n</em>th, \\n or \\ here</p>');
  });

  test('keeps the marks around a path', () => {
    expect(html(draw('**C:\\my_files** and `C:\\a_b`'))).toBe(
      '<p><strong>C:\\my_files</strong> and <code>C:\\a_b</code></p>',
    );
  });

  test('lays out a right-to-left paragraph as such, though it opens with a brand', () => {
    expect(draw('iPhone 15 متوفر في المتجر').firstChild.dir).toBe('rtl');
    expect(draw('**Translation:** مرحبا').firstChild.dir).toBe('ltr');
  });

  test('ends a bare address where Japanese goes on', () => {
    expect(draw('https://shop.exampleをご覧ください').querySelector('a').href).toBe('https://shop.example/');
    expect(draw('https://shop.example/2024年').querySelector('a').textContent).toMatch(/年$/);
  });

  test('ends a bare address at full-width punctuation', () => {
    const container = draw('请访问https://shop.example/帐篷，然后付款');
    expect(container.querySelector('a').textContent).toBe('https://shop.example/帐篷');
    expect(container.textContent).toBe('请访问https://shop.example/帐篷，然后付款');
  });

  test.each(['\n', '\n\n'])('names each checkbox by its task, with %j between tasks', (gap) => {
    const boxes = [...draw(`- [x] Pay${gap}- [ ] Ship`).querySelectorAll('input')];
    expect(boxes.map((box) => [box.checked, box.disabled, box.labels[0].textContent])).toEqual([
      [true, true, ' Pay'],
      [false, true, ' Ship'],
    ]);
  });

  test('aligns table cells, in a wrapper that takes focus', () => {
    const container = draw('| a | b | c |\n|:-:|--:|---|\n| 1 | 2 \\| 3 |');
    const cells = [...container.querySelectorAll('td')].map((cell) => [cell.align, cell.textContent]);
    expect(cells).toEqual([
      ['center', '1'],
      ['right', '2 | 3'],
      ['', ''],
    ]);
    expect(container.querySelector('.table').tabIndex).toBe(0);
  });

  test('gives each block its own direction', () => {
    const { children } = draw('سعر SKU-12 هو 5$\n\nIn English\n\n- עברית\n\n```\nسلام\n```');
    expect([...children].map((block) => getComputedStyle(block).direction)).toEqual([
      'rtl',
      'ltr',
      'rtl',
      'ltr',
    ]);
  });

  test('offers each code block once, and keeps what was added to it', () => {
    const onCodeBlock = vi.fn((wrapper) => wrapper.append(document.createElement('button')));
    const container = stream(`\`\`\`text\n${'line\n'.repeat(900)}\`\`\`\n\nDone`, 7, { onCodeBlock });
    expect(onCodeBlock).toHaveBeenCalledOnce();
    expect(container.querySelector('pre + button')).not.toBeNull();
    expect(container.querySelector('pre').textContent).toBe('line\n'.repeat(900).trimEnd());
  });

  test('draws another text in place of the last', () => {
    const { container, view } = mount();
    view.update('First\n\nreply', true);
    view.update('Second', false);
    expect(html(container)).toBe('<p>Second</p>');
  });

  test('resolves a reference defined long after it', () => {
    const container = stream(
      `See [the guide][g].\n\n${'Filler text.\n\n'.repeat(200)}[G]: /guide "Guide"`,
      50,
    );
    expect(html(container.firstChild)).toBe(`See <a href="${BASE}/guide" title="Guide">the guide</a>.`);
  });
});

describe('definitions and footnotes', () => {
  test.each([
    '[Email]: help@shop.example',
    '[Website]: https://shop.example/a "Our shop"',
    '[Phone]: tel:1\n[Phone]: tel:2',
    'Contact\n\n- [Map]: /map\n- [Site]: shop.example',
  ])('%j shows, since no link uses it', (text) => {
    for (const size of [1, 1000]) expect(stream(text, size).textContent).toBe(text.replace(/\n|- /g, ''));
  });

  test('a definition that a link uses does not show, before or after the link', () => {
    expect(stream('[a]: /a\n\nSee [A] and [this][b].\n\n[b]: /b', 1).textContent).toBe('See A and this.');
  });

  test('footnotes get raised marks and a list of notes', () => {
    const text = 'Free[^1][^fee] today.\n\n[^1]: https://shop.example/terms\n[^fee]: Over **$50**.';
    expect(html(stream(text, 1))).toBe(
      '<p>Free<sup>1</sup><sup>fee</sup> today.</p><p class="footnotes"><sup>1</sup> ' +
        '<a href="https://shop.example/terms" rel="noopener noreferrer" target="_blank">https://shop.example/terms</a>' +
        '<br><sup>fee</sup> Over <strong>$50</strong>.</p>',
    );
  });
});

describe.each([4520, 11_000])('a URL of %i characters', (length) => {
  const url = `https://shop.example/pay?token=${'aB3-_x_y'.repeat(length / 8)}z`;
  test.each([
    'URL',
    'See [your cart](URL "Cart") now',
    '<URL>',
    `${'Word '.repeat(500)}URL.`,
    '- URL\n- b',
    '| a |\n|-|\n| [b](URL) |',
  ])('stays one link in %.30j', (text) => {
    for (const size of [97, Infinity])
      expect(
        [...stream(text.replace('URL', url), size).querySelectorAll('a')].map(({ href }) => href),
      ).toEqual([url]);
  });
});

describe('maths', () => {
  const loadTypeset = async () => (tex, isDisplay) =>
    Object.assign(document.createElement('var'), { textContent: `${isDisplay ? 'D' : 'I'}(${tex.trim()})` });

  test.each([
    ['So \\( \\frac{90}{4} \\times 1.2 = 27 \\).', 'So I(\\frac{90}{4} \\times 1.2 = 27).'],
    ['$a*b$ and $c*d_1$, **$x$**, $2x + 1$, $AB$', 'I(a*b) and I(c*d_1), I(x), I(2x + 1), I(AB)'],
    ['$5 for $n$ days is \\(\\$5n\\)', '$5 for I(n) days is I(\\$5n)'],
    ['So:\n$$\na\n=\n- b\n$$\nDone', 'So:D(a\n=\n- b)Done'],
    ['- So:\n  \\[\n  a \\\\[2pt]\n  + b\n  \\]', 'So:D(a \\\\[2pt]\n+ b)'],
    ['$$x^2$$ and \\[ a + b \\]', 'D(x^2) and D(a + b)'],
    ['| a | b |\n|-|-|\n| $|x|$ | \\(y\\) |', 'abI(|x|)I(y)'],
  ])('%j is typeset', async (text, shown) => {
    for (const size of [1, Infinity]) {
      const container = stream(text, size, { loadTypeset });
      await expect.poll(() => container.textContent).toBe(shown);
    }
  });

  test.each([
    ['$5 or $10, $5-$10, $5/$6, US$5 and CA$7, 5$ or 6$'],
    ['$5, or 4$ each'],
    ['$20 (R$) or $5或6$'],
    ['Bistro ($$), Cafe ($$), from $$ to $$$'],
    ['$HOME/$USER and ${a} + ${b}'],
    ['- $$\n- $$$\n- $$', '$$$$$$$'],
    ['`$x$` and `\\(y\\)`', '$x$ and \\(y\\)'],
    ['```\n$$\nx\n$$\n```', '$$\nx\n$$'],
    ['https://a.example/?$a=1&b$'],
    ['\\[1\\], \\[not sure\\], \\$x\\$', '[1], [not sure], $x$'],
  ])('%j is not', (text, shown = text) => {
    const load = vi.fn(loadTypeset);
    expect(draw(text, { loadTypeset: load }).textContent).toBe(shown);
    expect(load).not.toHaveBeenCalled();
    expect(stream(text, 1).textContent).toBe(shown);
  });

  test('a formula keeps its backslashes if the library does not load', async () => {
    const container = draw('\\( a \\times b \\)', {
      loadTypeset: () => Promise.reject(new Error('Offline')),
    });
    await new Promise((resolve) => setTimeout(resolve));
    expect(container.textContent).toBe('\\( a \\times b \\)');
  });

  test('half a formula never shows', () => {
    const text = 'So \\(\\frac{a}{b}\\) and\n\\[\n\\sqrt{2}\n\\]\nEnd';
    const { container, view } = mount();
    for (let end = 1; end <= text.length; end++) {
      view.update(text.slice(0, end), true);
      const outside = container.cloneNode(true);
      for (const formula of outside.querySelectorAll('.math')) formula.remove();
      expect(outside.textContent, text.slice(0, end)).not.toMatch(/[\\{([]/);
    }
  });
});

describe('text stays text', () => {
  test.each([
    '<script>alert(1)</script>',
    '<img src=x onerror=alert(1)>',
    'a <b>b</b> <!-- c -->',
    '$5 or $10, ~5 to 10~',
    '2*3*4 = 24, price*count*tax, 2**3 + 3**2',
    'Edit __init__.py',
    'C:\\Users\\me\\.ssh, C:\\temp\\*.log or \\\\server\\share\\_old',
    '>= 5 items at <HH:MM>',
    '[Status]: Shipped',
    'Match [^abc] or [^0-9]',
  ])('%s', (text) => {
    const paragraph = draw(text).firstChild;
    expect([paragraph.textContent, paragraph.childElementCount]).toEqual([text, 0]);
  });

  test('a tilde between numbers does not break bold', () => {
    expect(html(draw('5~10 **or 20~30**'))).toBe('<p>5~10 <strong>or 20~30</strong></p>');
  });

  test.each([
    ['**注意：**正文', '注意：'],
    ['これは**「重要」**です', '「重要」'],
    ['**注意：**正文和**重点**。', '注意：,重点'],
    ['**가격(원)**은', '가격(원)'],
  ])('%s is bold', (text, bold) => {
    const container = draw(text);
    expect([...container.querySelectorAll('strong')].map((node) => node.textContent).join()).toBe(bold);
    expect(container.textContent).toBe(text.replaceAll('*', ''));
  });

  test('decodes entities once, and not in code', async () => {
    const container = draw(
      '&lt;&#65;&#x1F600; &amp;lt; &#38;gt; \\&amp; AT&T &copy; &nope; &constructor; `&amp;`',
    );
    await expect
      .poll(() => container.textContent)
      .toBe('<A😀 &lt; &gt; &amp; AT&T © &nope; &constructor; &amp;');
  });

  test.each([
    'javascript:alert(1)',
    'JaVa&#115;cript:alert(1)',
    '<java\tscript:x>',
    'data:text/html,x',
    `blob:${BASE}/1`,
    'ftp://a.example',
  ])('neither links to %s nor loads it', (address) =>
    expect(html(draw(`[a](${address}) ![b](${address})`))).toBe('<p>a b</p>'),
  );

  test('opens only other origins in a new tab', () => {
    const links = draw(
      '[a](/cart?a=1&amp;b=2) [b](//other.example) [c](tel:+123) me@shop.example',
    ).querySelectorAll('a');
    expect([...links].map((link) => [link.href, link.target, link.rel])).toEqual([
      [`${BASE}/cart?a=1&b=2`, '', ''],
      ['http://other.example/', '_blank', 'noopener noreferrer'],
      ['tel:+123', '', ''],
      ['mailto:me@shop.example', '', ''],
    ]);
  });

  test('makes images only for the allowed origins', () => {
    expect(
      html(draw(`![*Mug*](/mug.png) ![Leak](https://other.example/a.png) ![Trick](${BASE}@other.example/)`)),
    ).toBe(`<p><img alt="Mug" src="${BASE}/mug.png"> Leak Trick</p>`);
  });
});

describe('while streaming', () => {
  test.each([
    'Some **bold**, *slanted*, ***both***, __under__ and ~~struck~~ words',
    '**Bold with *slant* and `code` inside** it',
    'Run `npm test` or ``one more``',
    'See [the **guide**](https://shop.example/a_(b) "Title") and ![mug](https://other.example/mug.png) now',
    'See [the guide][label] now\n\n[label]: /guide',
    'Go to <https://shop.example> &amp; pay',
    'Prices\n\n| Name | Cost |\n| :-- | --: |\n| **Mug** | `5` |\n| Cup | 6 |',
    'Prices\n| Name | Cost |\n|---|---|\n| Mug | 5 |',
    'Code\n\n```text\nlet a\n```\n\n~~~\nb\n~~~',
    '- one\n  - two\n* three\n\n10. four\n11. five\n\n- [x] done\n- [ ] open',
    'Title\n===\n\nOther\n---\n\n## Third\n\n***\n\n> quoted **words**\n> more',
    'これは**「重要」**です😀',
  ])('never shows the marks of %j', (text) => {
    const { container, view } = mount();
    for (let end = 1; end <= text.length; end++) {
      view.update(text.slice(0, end), true);
      expect(container.textContent, text.slice(0, end)).not.toMatch(/[-*_~`[\]()|=#<>!\\]|&\w|1\d|\p{Cs}/u);
    }
  });

  test('a list under a paragraph never makes it a heading', () => {
    const { container, view } = mount();
    view.update('Options\n-', true);
    expect(html(container)).toBe('<p>Options</p>');
  });

  test('prices and sums stay as written', () => {
    const text = '**$750** or ~$5 to ~$10, 2 * 3, 4*5, a_b';
    const { container, view } = mount();
    for (let end = 1; end <= text.length; end++) {
      view.update(text.slice(0, end), true);
      expect(container.querySelector('em, del')).toBeNull();
    }
    expect(container.textContent).toBe('$750 or ~$5 to ~$10, 2 * 3, 4*5, a_b');
  });

  test.each([
    [
      'swaps text nodes',
      (node) => node.replaceWith(Object.assign(document.createElement('font'), { textContent: 'Wort' })),
    ],
    ['changes text in place', (node) => (node.data = 'Ein anderes Wort')],
  ])('a translator that %s does not stop the reply', (_, translate) => {
    const text = 'One **two** three four\n\n- five six\n- seven\n\n```\neight nine\n```\n\nTen eleven';
    for (let cut = 1; cut < text.length; cut++) {
      const { container, view } = mount();
      view.update(text.slice(0, cut), true);
      const shown = container.textContent.length;
      const walker = document.createTreeWalker(container, NodeFilter.SHOW_TEXT);
      const last = walker.lastChild();
      const kept = last?.data.length ?? 0;
      if (last) translate(last);
      view.update(text, false);
      const whole = draw(text).textContent;
      // The translated piece may stay, if its source has not changed.
      expect(container.textContent.replace(/(Ein anderes )?Wort/, whole.slice(shown - kept, shown))).toBe(
        whole,
      );
    }
  });

  test('marks that never close show once the stream ends', () => {
    expect(stream('a **b [c', 1).textContent).toBe('a **b [c');
  });

  test.each([
    ['a paragraph', 'Keep these words', ' and **more** [x][y]. '.repeat(400) + '\n\n[y]: /y'],
    ['a list that turns loose', '- Keep these words', '\n- item'.repeat(300) + '\n\n- last'],
    ['a table', '| a |\n|---|\n| Keep these words', ' |\n| row'.repeat(300)],
    ['code', '```js\nKeep these words', '\nconst a = 1;'.repeat(300) + '\n```'],
  ])('a selection in %s survives to the end', async (_, start, rest) => {
    const { container, view } = mount();
    view.update(start, true);
    const node = [...container.querySelectorAll('p, td, .lines')].at(-1).firstChild;
    document.getSelection().setBaseAndExtent(node, 5, node, 16);
    for (let end = 0; end < rest.length; end += 37) view.update(start + rest.slice(0, end), true);
    view.update(start + rest, false);
    await import('./highlight.js');
    await new Promise((resolve) => setTimeout(resolve, 150));
    expect(document.getSelection().toString()).toBe('these words');
  });
});

describe('highlighting', () => {
  test('colours finished code, across runs, without changing its text', async () => {
    const code = `/* ${'long comment\n'.repeat(100)} */\nconst a = "<b>";`;
    const container = draw(`\`\`\`JS\n${code}\n\`\`\``);
    await expect.poll(() => container.querySelector('.hl-keyword')?.textContent).toBe('const');
    expect(container.querySelector('pre').textContent).toBe(code);
    expect(container.querySelectorAll('.lines > .hl-comment').length).toBeGreaterThan(1);
  });

  test('waits until nothing is selected', async () => {
    const container = draw('```py\nimport os\n```');
    document.getSelection().selectAllChildren(container.querySelector('.lines'));
    await new Promise((resolve) => setTimeout(resolve, 150));
    expect(container.querySelector('.hl-keyword')).toBeNull();
    document.getSelection().removeAllRanges();
    await expect.poll(() => container.querySelector('.hl-keyword')?.textContent).toBe('import');
  });
});

describe('a long text', () => {
  const text = `${'A paragraph of **some** length.\n\n'.repeat(3000)}The end`;

  test('is drawn over several tasks', async () => {
    const { container, view } = mount();
    view.update(text, false);
    expect(container.querySelectorAll('p').length).toBeLessThan(1000);
    await expect.poll(() => container.querySelectorAll('p').length).toBe(3001);
  });

  test('is drawn at once in a hidden tab', () => {
    vi.spyOn(document, 'hidden', 'get').mockReturnValue(true);
    const { container, view } = mount();
    view.update(text, false);
    expect(container.textContent).toMatch(/The end$/);
  });
});
