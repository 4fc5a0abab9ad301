import fc from 'fast-check';
import { marked } from 'marked';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { ChatLexer } from './lexer.js';
import { MAX_COLUMNS, MAX_DEFINITION, MAX_DEPTH, MAX_ELEMENTS, MAX_SEGMENT } from './limits.js';
import { documents, noise } from './test-documents.js';
import { draw, html, stream } from './test-support.js';

const clear = () => document.body.replaceChildren();
afterEach(() => {
  clear();
  vi.restoreAllMocks();
});

const chunkings = fc.array(fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 900 })), {
  minLength: 1,
});

test.each([
  ['Markdown', documents, 40],
  ['noise', noise, 120],
])('%s streamed in any chunking ends as the DOM of drawing it whole', (_, texts, numRuns) => {
  const property = fc.property(texts, chunkings, (text, sizes) => {
    expect(html(stream(text, sizes))).toBe(html(draw(text)));
  });
  fc.assert(property.afterEach(clear), { seed: 7, numRuns });
});

function nextBlock(node) {
  const next = node.nextSibling ?? node.parentNode.nextSibling;
  return next.matches('.group') ? next.firstChild : next;
}

/** Elements and text, without our wrappers, and without the paragraph that we give even a tight list's item. */
function outline(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const inner = [...node.childNodes].map(outline).join('');
  if (node.matches('pre')) return `<pre>${JSON.stringify(node.textContent.trimEnd())}</>`;
  if (node.matches('.definition')) return '';
  if (node.matches('.continues')) {
    nextBlock(node).prepend(...node.childNodes, inner.endsWith('\n') ? document.createElement('br') : '');
    return '';
  }
  if (node.matches('body, div, label, tbody, :is(ul, ol):not(.loose, .reference) > li > p')) return inner;
  const details = ['href', 'title', 'start', 'align', 'checked'].map(
    (name) => node.getAttribute(name) ?? '-',
  );
  return `<${node.localName} ${node.href ?? ''} ${details.slice(1).join()}>${inner}</>`;
}
const tidy = (text) => text.replace(/\s*(<[^>]*>)\s*/g, '$1').trim();

test('the structure is the one that marked renders', () => {
  const property = fc.property(documents, (text) => {
    const { body } = new DOMParser().parseFromString(marked.parse(text, { breaks: true }), 'text/html');
    for (const list of body.querySelectorAll('ul, ol')) list.className = 'reference';
    expect(tidy(outline(draw(text)))).toBe(tidy(outline(body)));
  });
  fc.assert(property.afterEach(clear), { seed: 7, numRuns: 200 });
});

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const tree = (depth, indent = '') =>
  depth ? repeat(3, () => `${indent}- branch\n${tree(depth - 1, `${indent}  `)}`) : '';

describe('lexing grows no faster than the text', () => {
  test.each([
    ['paragraphs', (n) => repeat(n, (i) => `Paragraph **${i}** has words.\n\n`)],
    ['a table', (n) => `| a | b |\n|---|---|\n${repeat(n, (i) => `| row ${i} | some words |\n`)}`],
    ['a list', (n) => repeat(n, (i) => `${i + 1}. item with *words*\n`)],
    ['a list in one item', (n) => `- top\n  1. inner\n${repeat(n, (i) => `     - item ${i} with words\n`)}`],
    ['a deep list', (n) => repeat(n, (i) => `${'  '.repeat(i % 8)}- level ${i}\n`)],
    ['a bushy list', (n) => `- root\n${tree(3, '  ').repeat(n / 40)}`],
    ['code', (n) => `\`\`\`\n${repeat(n, (i) => `const value = ${i};\n${i % 9 ? '' : '\n'}`)}`],
    [
      'code in a list',
      (n) => `1. Run:\n   \`\`\`\n${repeat(n, (i) => `   const value = ${i};\n${i % 3 ? '' : '\n'}`)}`,
    ],
    ['one line of code', (n) => `\`\`\`\n${'{"a":[1,2,3],"b":"some words"},'.repeat(n * 3)}`],
    ['a quote', (n) => repeat(n, (i) => `> Quoted line ${i}.\n${i % 4 ? '' : '>\n'}`)],
    ['a quote with one marker', (n) => `> ${repeat(n, (i) => `A lazy line, number ${i}.\n`)}`],
    ['one paragraph', (n) => repeat(n * 3, (i) => `Sentence **${i}** has words. `)],
    ['definitions', (n) => repeat(n, (i) => `[label${i}]: /address/${i}\n`)],
  ])('in %s', (_, make) => {
    const spies = ['blockTokens', 'inlineTokens'].map((name) => vi.spyOn(ChatLexer.prototype, name));
    const lexedPerCharacter = (text) => {
      vi.clearAllMocks();
      stream(text, 200);
      return (
        spies.flatMap((spy) => spy.mock.calls).reduce((sum, [source]) => sum + source.length, 0) / text.length
      );
    };
    expect(lexedPerCharacter(make(1600))).toBeLessThan(lexedPerCharacter(make(400)) * 1.4);
  });
});

describe('past the limits, Markdown shows as text', () => {
  const PATHOLOGICAL = [
    '*',
    '*a ',
    '**a *b ',
    '_a ',
    '[',
    '[a](',
    '![',
    '[a][',
    '>',
    '> - ',
    '- ',
    '1. ',
    '`a ``',
    '~~a ',
    '<',
    'a',
    ' ',
    '\\',
    '$',
    '$a ',
    '$a',
    '\\(',
    '\\[ ',
    '$$\n',
    '[^a',
    'http://',
    '-1 س',
  ];
  test.each([...PATHOLOGICAL, '|', '> a\nb\n', '>>>>>>>> - a\nb\n', '\n', 'a@', 'www.a'])(
    'thousands of %j',
    (unit) => {
      expect(draw(`${unit.repeat(40_000 / unit.length)}x\n\nThe end`).textContent).toMatch(/The end$/);
    },
  );

  test('nesting', () => {
    const quotes = (depth) => `${'> '.repeat(depth)}deep`;
    expect(draw(quotes(MAX_DEPTH)).querySelectorAll('blockquote')).toHaveLength(MAX_DEPTH);
    expect(draw(quotes(MAX_DEPTH + 1)).textContent).toBe(quotes(MAX_DEPTH + 1));
    const stairs = draw(repeat(MAX_DEPTH + 2, (i) => `${'  '.repeat(i)}- a\n`));
    expect(stairs.querySelectorAll('ul')).toHaveLength(MAX_DEPTH + 1);
    expect(stairs.textContent).toMatch(/^a+- a$/);
  });

  test('a paragraph that is dense with marks keeps them all', () => {
    const container = stream(
      repeat(1000, (i) => `**w${i}** `),
      50,
    );
    expect(container.querySelectorAll('strong')).toHaveLength(1000);
  });

  test('columns', () => {
    const table = (columns) => `${'|a'.repeat(columns)}\n${'|-'.repeat(columns)}`;
    expect(draw(table(MAX_COLUMNS)).querySelectorAll('th')).toHaveLength(MAX_COLUMNS);
    expect(draw(table(MAX_COLUMNS + 1)).textContent).toBe(table(MAX_COLUMNS + 1).replace('\n', ''));
  });

  const WIDE = `${'|h'.repeat(MAX_COLUMNS)}\n${'|-'.repeat(MAX_COLUMNS)}\n`;

  test('a short row of a wide table ends in one cell that spans the rest', () => {
    const rows = [...draw(WIDE + 'a\n'.repeat(2000)).querySelectorAll('tbody tr')];
    expect(rows).toHaveLength(2000);
    expect([...rows[0].cells].map((cell) => cell.colSpan)).toEqual([1, 1, 98]);
  });

  test.each([
    ['short rows', WIDE, 'x\n'],
    ['full rows', WIDE, `${'|x'.repeat(MAX_COLUMNS)}\n`],
    ['list items', '', '- x\n'],
    ['line breaks', '', 'x\n'],
    ['emphasis', '', '*x* '],
    ['code blocks', '', '```\nx\n```\n'],
    ['references that are defined later', '', '[x] '],
  ])('the elements of %s are limited, and every word is still there', (_, start, unit) => {
    const text = `${start}${unit.repeat(200_000 / unit.length)}\n\n[x]: /a\n\n**The end**`;
    const container = draw(text);
    expect(container.querySelectorAll('*').length).toBeLessThan(MAX_ELEMENTS * 1.2);
    expect(container.textContent.split('x')).toHaveLength(text.split('x').length);
    expect(container.textContent.endsWith('**The end**')).toBe(true);
  });

  test('plain text starts at the same place however the text arrives', () => {
    const text = '- **a** [b](/c) 😀\n'.repeat(6000);
    expect(html(stream(text, [700, 13]))).toBe(html(draw(text)));
  });

  test('a long link definition', () => {
    const text = (length) => `[a]\n\n[a]: /${'b'.repeat(length)}`;
    expect(draw(text(MAX_DEFINITION - 10)).querySelectorAll('a')).toHaveLength(1);
    expect(draw(text(MAX_DEFINITION)).textContent).toBe(text(MAX_DEFINITION).replace('\n\n', ''));
  });

  test('an endless paragraph is cut between sentences, never inside emphasis or a character', () => {
    const sentences = draw('Some **bold. Words** here. '.repeat(600));
    expect([...sentences.children].every((run) => /^Some .* here\. ?$/.test(run.textContent))).toBe(true);
    expect(sentences.querySelectorAll('strong')).toHaveLength(600);
    const emoji = draw(`a${'😀'.repeat(MAX_SEGMENT)}`);
    expect([...emoji.children].map((run) => run.textContent.isWellFormed())).toEqual([true, true, true]);
  });
});
