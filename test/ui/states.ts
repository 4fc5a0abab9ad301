let count = 0;
const id = () => `id${++count}`;

export const user = (content, more = {}) => ({ id: id(), role: 'user', content, ...more });
export const reply = (content, more = {}) => ({ id: id(), role: 'assistant', content, ...more });
export const call = (name, state, { tool = {}, input = {}, ...more } = {}) => ({
  id: id(),
  wireId: id(),
  name,
  arguments: JSON.stringify(input),
  input,
  tool: { key: name, version: '1', name, origin: 'https://shop.example', ...tool },
  state,
  ...(['done', 'failed', 'denied', 'cancelled', 'outcome-unknown'].includes(state) && { result: '{}' }),
  ...more,
});

const turn = (state, more = {}) => ({ state, steps: 1, reloads: 0, ...more });
export const busy = (status) => ({ status, turn: turn('active') });
const asking = (name, more) => call(name, 'awaiting-approval', { reason: 'write', canAlways: true, ...more });
const found = JSON.stringify({
  products: [
    { name: 'Ridge Runner', price: 129, inStock: true },
    { name: 'Scree Lite', price: 98, inStock: false },
  ],
});
const search = call('search_products', 'done', { input: { query: 'trail shoes' }, result: found });
const question = user('Find me trail shoes under $150');
const rows = Array.from(
  { length: 40 },
  (_, n) => `| Ridge Runner ${n} | ${240 + n} g | Gravel and rock | $${90 + n} |`,
);

/** Every state of the panel. `click` lists what to press once it is drawn, and `shows` is then visible. */
export const STATES = {
  empty: {
    shows: '[part=suggestion]',
    state: { suggestions: ['Find trail shoes under $150', 'What is in my cart?', 'When will it arrive?'] },
  },
  waiting: { shows: '[part=typing]', state: { ...busy('streaming'), messages: [question] } },
  streaming: {
    shows: '[part=queued]',
    state: {
      ...busy('streaming'),
      messages: [
        question,
        reply('', { calls: [search] }),
        reply(
          'I found two that fit:\n\n- **Ridge Runner**, $129. Grippy and [in stock](/ridge).\n- **Scree Lite**, $98. Lighter, but',
          {
            unfinished: 'streaming',
          },
        ),
      ],
      queue: [user('Size 42, please')],
    },
  },
  approval: {
    shows: '[part=approve]',
    state: {
      ...busy('awaiting-approval'),
      messages: [
        user('Add the Ridge Runner in size 42'),
        reply('', { calls: [search] }),
        reply('', {
          calls: [asking('add_to_cart', { input: { product: 'Ridge Runner', size: 42, giftWrap: false } })],
        }),
      ],
    },
  },
  'foreign approval': {
    shows: 'mark',
    state: {
      ...busy('awaiting-approval'),
      messages: [
        user('Pay for my order'),
        reply('', {
          calls: [
            asking('pay', {
              reason: 'untrusted',
              canAlways: false,
              tool: { title: 'Pay for the order', foreign: true, origin: 'https://pay.example' },
              input: {
                receipt: 'invoice\u202Efdp.exe',
                items: [
                  { sku: 'RR-42', quantity: 1 },
                  { sku: 'SL-40', quantity: 2 },
                ],
                tags: ['a', 'b'],
              },
            }),
          ],
        }),
      ],
    },
  },
  calls: {
    shows: '[part=cancel]',
    state: {
      ...busy('running'),
      messages: [
        reply('', {
          calls: [
            search,
            call('getProduct', 'done'),
            call('get_reviews', 'done'),
            call('check_stock', 'failed'),
            call('clear_cart', 'denied'),
            call('place_order', 'outcome-unknown'),
            call('quote_delivery', 'running'),
            call('view_cart', 'queued'),
          ],
        }),
      ],
    },
  },
  'call details': {
    click: ['[part=tool-call] button', '[part=raw]'],
    shows: '[part=tool-call] pre',
    state: { messages: [reply('', { calls: [search] })] },
  },
  error: {
    shows: '[part=retry]',
    state: {
      status: 'error',
      turn: turn('failed', {
        failure: { kind: 'network', message: 'POST /api/chat/chat/completions failed.' },
      }),
      messages: [question, reply('I found two that', { unfinished: 'failed' })],
    },
  },
  paused: {
    click: ['[part=reasoning]'],
    shows: '[part=notice]',
    state: {
      status: 'paused',
      turn: turn('paused', { reason: 'max-steps' }),
      notice: 'storage-full',
      messages: [
        user('Compare these', { attachments: [{ type: 'text', name: 'wish-list.csv', text: 'a,b' }] }),
        reply('', {
          reasoning: 'The visitor wants a comparison, so I should search first.',
          calls: [search],
        }),
      ],
    },
  },
  retrying: {
    shows: '[part=waiting]',
    state: {
      ...busy('streaming'),
      retry: { kind: 'rate-limit', attempt: 1, at: Date.now() + 60_000 },
      messages: [question],
    },
  },
  'long table': {
    shows: 'table',
    state: {
      messages: [
        user('Compare them all'),
        reply(
          `| Shoe | Weight | Terrain | Price |\n|---|--:|---|--:|\n${rows.join('\n')}\n\nThe first is the lightest.`,
        ),
      ],
    },
  },
  markdown: {
    shows: '.hl-keyword',
    state: {
      messages: [
        reply(
          '## Set-up\n\nAdd `endpoint`, then:\n\n1. Install it\n2. Start it\n   - on port 80\n\n> Keep the key on the server.\n\n' +
            '```js\n// One call\nconst chat = await open("shop", 42);\n```\n\n| Plan | Price |\n|---|--:|\n| Free | $0 |\n\n- [x] Done',
        ),
      ],
    },
  },
  'wide table': {
    shows: 'table',
    state: {
      messages: [
        reply(
          '| Shoe | Fit | Grip | Comfort | Verdict |\n|-|-|-|-|-|\n' +
            `| Ridge Runner ${'| It runs a little narrow, so take half a size up. '.repeat(4)}|\n`.repeat(3),
        ),
      ],
    },
  },
  maths: {
    shows: 'mfrac',
    state: {
      messages: [
        reply(String.raw`Each of you pays \( \frac{90}{4} \times 1.2 = 27 \), so $27 and not $30.[^1]
$$
\begin{aligned} t &= \sqrt{a^2 + b^2} + \overline{x} \\ s &= \boxed{\sum_{i=1}^{n} \left(\frac{x_i}{2}\right)} \end{aligned}
$$

[^1]: With a tip of 20%.`),
      ],
    },
  },
  'persian numbers': {
    shows: '[part=approve]:text("اجازه")',
    state: {
      ...busy('awaiting-approval'),
      lang: 'fa',
      dir: 'rtl',
      messages: [
        user('Nike دارید؟ +98 21 8877 6655'),
        reply(
          '- Nike تا دمای -5 درجه\n- تلفن: +98 21 8877 6655\n\n| Nike | دما |\n|-|-|\n| Nike کوه | -5 |',
          {
            calls: [
              asking('add', {
                tool: { title: 'افزودن به سبد' },
                input: { name: 'کفش\u200Cهای کوه\u200Cنوردی ❤️', phone: '+98 21 8877 6655', change: -5 },
              }),
            ],
          },
        ),
      ],
    },
  },
  threads: {
    click: ['[part=threads]', '[part=delete-thread]'],
    shows: '[part=confirm-delete]',
    state: {
      conversationId: 'b',
      threads: ['Where is my order?', 'Find me trail shoes under $150 that are good on wet rock', 'سلام'].map(
        (title, n) => ({
          id: 'abc'[n],
          title,
          updatedAt: 1.79e12 - n * 1e8,
        }),
      ),
    },
  },
  persian: {
    shows: '[part=approve]:text("اجازه")',
    state: {
      ...busy('awaiting-approval'),
      lang: 'fa',
      dir: 'rtl',
      messages: [
        user('یک کفش کوهنوردی می‌خواهم'),
        reply('کفش **Ridge Runner** با کد RR-42 موجود است:\n\n- قیمت: ۱۲۹ دلار\n- وزن: ۲۴۰ گرم', {
          calls: [
            asking('add', { tool: { title: 'افزودن به سبد' }, input: { product: 'Ridge Runner', size: 42 } }),
          ],
        }),
      ],
    },
  },
  thai: {
    shows: '[part=input][aria-label="ข้อความ"]',
    state: {
      lang: 'th',
      messages: [
        user('ช่วยหารองเท้าวิ่งเทรลราคาไม่เกินห้าพันบาทให้หน่อย'),
        reply('', { calls: [{ ...search, tool: { ...search.tool, title: 'ค้นหาสินค้า' } }] }),
        reply('พบรองเท้าที่เหมาะกับคุณสองรุ่น รุ่นที่แนะนำคือ **Ridge Runner** ซึ่งมีน้ำหนักเบาและยึดเกาะพื้นเปียกได้ดี'),
      ],
    },
  },
};
