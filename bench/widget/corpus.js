// Deterministic Markdown answers, and what a correct rendering of each must contain.
const WORDS = `the order cart is ready to ship when your account has a valid address and each item
  in stock we can update filter search results for you before checkout with one request`.split(/\s+/);
const SENTENCES = [
  'سفارش شما آماده است و **فردا** به نشانی شما فرستاده می‌شود.',
  'คำสั่งซื้อของคุณพร้อมจัดส่งแล้ว **พรุ่งนี้** จะถึงที่อยู่ของคุณ',
  'ご注文の商品は **明日** お届けします。在庫を確認してからお支払いに進んでください。',
  'Đơn hàng của bạn đã sẵn sàng và sẽ được giao vào **ngày mai** 📦.',
];

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const words = (seed, count) =>
  times(count, (i) => WORDS[(seed * 7 + i * i + i * 3) % WORDS.length]).join(' ');
function grow(size, make) {
  let text = '';
  for (let index = 0; text.length < size; index++) text += make(index);
  return text;
}

const item = (i) => `- **Item${i}** ${words(i, 4)}\n`;
const line = (i) => `const value${i} = await load(${i}, { retry: true });\n`;
const fence = (body) => `\`\`\`js\n${body}\`\`\`\n`;
const table = (rows, seed = 0) =>
  '| Name | Count | Note |\n| --- | --- | --- |\n' +
  times(rows, (i) => `| Row${seed + i} | ${i * 13} | ${words(seed + i, 5)} |\n`).join('');
const prose = (i) =>
  `Part${i} ${words(i, 18)} **${words(i, 2)}**, \`call${i}()\` and [${words(i, 2)}](http://127.0.0.1/${i}) ${words(i + 1, 14)}.\n`;
const BLOCKS = [
  (i) => `### Section${i}\n`,
  prose,
  (i) => times(4, (j) => item(i + j)).join(''),
  prose,
  (i) => table(4, i),
  (i) => fence(times(5, (j) => line(i + j)).join('')),
];
const mixed = (size) => grow(size, (i) => `${BLOCKS[i % BLOCKS.length](i)}\n`);

const maths = (size) =>
  grow(
    size,
    (i) => `${prose(i).trim()} So $x_{${i}}^2$ grows.\n\n${i % 3 ? '' : `$$\n\\frac{a_{${i}}}{b}\n$$\n\n`}`,
  );
const footnotes = (count) =>
  times(count, (i) => `${prose(i).trim()}[^${i + 1}]\n\n`).join('') +
  times(count, (i) => `[^${i + 1}]: Note${i} ${words(i, 8)}.\n`).join('');

export const END = 'EndOfAnswer';
export const HISTORY_END = 'EndOfHistory';

const texts = {
  short: `${prose(0)}\n`,
  mixed2k: mixed(2_000),
  mixed10k: mixed(10_000),
  mixed20k: mixed(20_000),
  mixed100k: mixed(100_000),
  // Like real code, it has blank lines, which trip a renderer that splits blocks at them.
  fence30k: `${fence(grow(30_000, (i) => line(i) + (i % 10 === 9 ? '\n' : '')))}\n`,
  table300: `${table(300)}\n`,
  list500: `${times(500, item).join('')}\n`,
  deepList: `${item(0)}${grow(8_000, (i) => '  '.repeat(1 + (i % 7)) + item(i + 1))}\n`,
  paragraph: grow(16_000, (i) => prose(i).replace('\n', ' ')),
  scripts: grow(6_000, (i) => `${times(3, () => SENTENCES[i % SENTENCES.length]).join(' ')}\n\n`),
  maths4k: maths(4_000),
  maths40k: maths(40_000),
  footnotes4k: `${footnotes(13)}\n`,
  footnotes40k: `${footnotes(130)}\n`,
  slow: mixed(1_200),
  pathological: ['*a ', '[a](', '> - ', '`a ``', '~~a ', '_', '[', ' ', '<a ']
    .map((unit) => `${grow(10_000, () => unit)}x\n\n`)
    .join(''),
};
export const answers = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, text + END]));

/** Milliseconds between deltas of four characters. */
export const paceOf = (name) => (name === 'slow' ? 20 : 2);

export const history = (length) =>
  times(length, (i) =>
    i % 2
      ? {
          role: 'assistant',
          content: `${prose(i)}\n${BLOCKS[[2, 4, 5][i % 3]](i)}\n${i === length - 1 ? HISTORY_END : ''}`,
        }
      : { role: 'user', content: `Question${i} ${words(i, 10)}?` },
  );

const FORMULA = /\$+[^$]+\$+/g;

/** What is wrong with a rendering of an answer, given the widget's text and its count of each tag. */
export function faults(name, { text, tags }, countTags) {
  const markdown = answers[name];
  const count = (pattern) => markdown.match(pattern)?.length ?? 0;
  const wanted = {
    h3: count(/^### /gm),
    li: count(/^ *- /gm),
    tr: count(/^\| \w/gm),
    pre: count(/^```js/gm),
    math: count(FORMULA),
    sup: count(/\[\^/g),
  };
  const found = Object.entries(countTags ? wanted : {})
    .filter(([tag, number]) => number && number !== tags[tag])
    .map(([tag, number]) => `${tags[tag] ?? 0} of ${number} ${tag}`);

  let at = text.indexOf(`answer:${name}`);
  for (const word of markdown
    .replace(FORMULA, ' ')
    .replace(/\]\(.*?\)|```js/g, ' ')
    .match(/[\p{L}\p{M}\d]+/gu)) {
    at = text.indexOf(word, at);
    if (at < 0) return [...found, 'text is missing'];
    at += word.length;
  }
  return found;
}
