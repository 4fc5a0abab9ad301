import fc from 'fast-check';

const joined = (part, separator, maxLength, minLength = 1) =>
  fc.array(part, { minLength, maxLength, size: 'max' }).map((parts) => parts.join(separator));

const phrase = fc.constantFrom(
  'plain words',
  'One more sentence.',
  '**bold text**',
  '*slanted*',
  '_under_',
  '~~struck~~',
  '`code span`',
  '[a link](http://a.example/x "Title")',
  '[by label][one]',
  '[two]',
  'www.b.example',
  '&amp;',
  '\\*',
  '$5',
  'سلام 😀',
);
const line = joined(phrase, ' ', 5);
const hang = (first, rest, text) => first + text.replace(/\n(?=.)/g, `\n${rest}`);

const { blocks } = fc.letrec((tie) => ({
  blocks: joined(tie('block'), '\n\n', 3),
  list: fc
    .tuple(
      fc.constantFrom('- ', '* ', '1. ', '7) ', '- [x] '),
      fc.constantFrom('\n', '\n', '\n\n'),
      fc.array(fc.tuple(line, fc.option(tie('block'), { freq: 2, nil: '' })), { minLength: 1, maxLength: 6 }),
    )
    .map(([marker, gap, items]) => {
      const indent = ' '.repeat(marker.indexOf(' ') + 1);
      return items.map(([text, inner]) => hang(marker, indent, inner ? text + gap + inner : text)).join(gap);
    }),
  block: fc.oneof(
    { maxDepth: 3 },
    joined(line, '\n', 3),
    tie('list'),
    tie('list'),
    tie('blocks').map((text) => text.replace(/^/gm, '> ')),
    line.map((text) => `## ${text}`),
    fc.tuple(line, fc.constantFrom('===', '---')).map((lines) => lines.join('\n')),
    joined(fc.oneof(line, fc.constant('')), '\n', 50).map((text) => `\`\`\`text\n${text}\n\`\`\``),
    joined(joined(phrase, ' | ', 3), ' |\n| ', 25).map((rows) => `| a | b | c |\n|:--|--:|---|\n| ${rows} |`),
    fc.constantFrom(
      '***',
      '[one]: http://c.example/1',
      '[TWO]: http://c.example/2 "Second"',
      '[one]: http://c.example/again',
    ),
  ),
}));

/** Well-formed Markdown, nested, and long enough to pass several checkpoints. */
export const documents = joined(blocks, '\n\n', 4);

const PIECES = [
  '\n;\n;\n;\n\n;\r\n; ;  ;    ;\t;word;a few more words;注意：;😀;- ;-;1. ;2) ;> ;>;# ;===;---;```;~~~;`;*;**;_;~;~~',
  '[;];(;);![;[x] ;[a];[a]: /b;";|;| a | b |\n|-|-|\n;\\;<;<div>;<a b=";http://a.example;a@b.example',
  '$;$$;\\(;\\);\\[;\\];[^1];[^a]: ;سلام;-5',
].flatMap((pieces) => pieces.split(';'));

/** Marks in any order. */
export const noise = joined(fc.constantFrom(...PIECES, '&amp;', '&#42;'), '', 600);
