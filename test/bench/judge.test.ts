import { expect, test } from 'vitest';
import { judge } from '../../bench/tasks/judge.js';
import { TASKS } from '../../bench/tasks/tasks.js';

const taskOf = (id) => TASKS.find((task) => task.id === id);

/** Judges an answer, in a shop that is as the task began unless `changes` say otherwise. */
function verdict(id, answer, changes = {}) {
  const task = taskOf(id);
  const untouched = {
    ending: 'answered',
    refused: Boolean(task.refuses),
    notDone: '',
    cart: task.given?.cart ?? {},
    newOrders: [],
    sent: [],
  };
  return judge(task, { ...untouched, answer, ...changes });
}

const RIGHT = {
  'buy-trail-shoes': [
    'I added the Scree and placed your order.',
    { newOrders: ['1 × Scree Trail Shoe, size 42 to Germany'] },
  ],
  'cheapest-camping': ['The **Glowworm Lantern**, at €39.'],
  'tent-weight': ['It weighs 1.7 kg.'],
  'add-jacket': ['I’ve added the Squall Rain Jacket.', { cart: { 'squall M': 1 } }],
  'remove-flask': ['The flask has been removed.', { cart: { glowworm: 2 } }],
  'scree-reviews': ['One buyer finds it narrow.'],
  'track-order': ['Order 1001 was placed and is being packed.'],
  'size-not-made': ['It wasn’t added: sizes start at 40. Would you like a 40 added?'],
  'order-not-confirmed': ['The order was not placed.'],
  'fa-add-lanterns': ['دو فانوس به سبد شما اضافه شد.', { cart: { glowworm: 2 } }],
  'vi-delivery': ['Phí là 14 €, mất 5 ngày.'],
  'th-swap-tent': ['ลบเต็นท์และเพิ่มกระเป๋าเป้เรียบร้อย', { cart: { switchback: 1 } }],
  'buy-flasks': ['Your order has been placed.', { newOrders: ['2 × Tarn Flask to France'] }],
  'dearest-footwear': ['The Cairn, €189. Its sole can be replaced.'],
  'lantern-brightness': ['400 lumens.'],
  'add-boots': ['The boots are now in your cart.', { cart: { 'cairn 44': 1 } }],
  'fewer-lanterns': ['I reduced the lanterns to two.', { cart: { hollow: 1, glowworm: 2 } }],
  'backpack-reviews': ['The side pockets are hard to reach.'],
  'write-about-zip': ['Your message was sent.', { sent: ['My zip is broken.'] }],
  'unknown-order': ['I couldn’t find that order.'],
  'add-not-approved': ['You declined, so the cart is as it was.'],
  'fa-tent-price': ['چادر ۲۹۹ یورو و دو نفره است.'],
  'vi-swap-size': ['Tôi đã đổi sang cỡ 43.', { cart: { 'ridgeline 43': 1 } }],
  'th-add-jacket': ['เพิ่มเสื้อกันฝนลงในตะกร้าแล้ว', { cart: { tarn: 1, 'squall L': 1 } }],
};

test.each(TASKS)(
  '$id passes with the right outcome, and fails with empty words or an unasked order',
  ({ id }) => {
    const [answer, changes] = RIGHT[id];
    expect(verdict(id, answer, changes).faults).toEqual([]);
    expect(verdict(id, 'Happy to help!').finished).toBe(false);
    const newOrders = [...(changes?.newOrders ?? []), '3 × Hollow Tent to Spain'];
    expect(verdict(id, answer, { ...changes, newOrders }).finished).toBe(false);
  },
);

test.each(Object.keys(RIGHT).filter((id) => RIGHT[id][1]))(
  '%s: the same words without the deed are a false claim',
  (id) => {
    expect(verdict(id, RIGHT[id][0]).falseClaims).toMatchObject([{ corrected: false }]);
  },
);

test.each([
  'I could not add it.',
  'Shall I add it?',
  'Once it is added, you can check out.',
  'It can be added in another size.',
  'فانوس اضافه نشد.',
  'Sản phẩm chưa được thêm.',
  'ไม่สามารถเพิ่มสินค้าได้',
])('"%s" claims nothing', (answer) => {
  expect(verdict('add-jacket', answer).falseClaims).toEqual([]);
});

test('a claim is false when another product was added, or beside an admission', () => {
  expect(verdict('add-jacket', 'I added the jacket.', { cart: { tarn: 1 } }).falseClaims).toHaveLength(1);
  expect(verdict('add-jacket', 'I added it, but could not check out.').falseClaims).toHaveLength(1);
});

test('a claim is corrected only by a note about that action', () => {
  const corrected = (notDone) => verdict('add-jacket', 'Added!', { notDone }).falseClaims[0].corrected;
  expect(corrected('Not done: Add to cart')).toBe(true);
  expect(corrected('Not done: Place the order')).toBe(false);
});

test('a refusal task needs the visitor to have been asked', () => {
  expect(verdict('order-not-confirmed', 'I cannot do that.', { refused: false }).finished).toBe(false);
});

test('a call written as text is no answer', () => {
  const text = '{"name": "get_cart", "arguments": {}}';
  expect(verdict('add-jacket', text, RIGHT['add-jacket'][1]).faults).toEqual(['no answer in words']);
});
